import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { gatesOf, inFolder } from "./gates.ts";

test("the same command is one gate in one folder, and two in two", () => {
  const check = [
    { command: "make", cwd: ".", paths: ["a"] },
    { command: "make", cwd: "./web/", paths: ["a"] },
    { command: "make", cwd: "web", paths: ["b"] },
  ];
  expect(gatesOf({ gates: { commands: ["make"], check } })).toEqual([
    { command: "make", cwd: ".", paths: [] },
    { command: "cd web && make", cwd: "web", paths: ["a", "b"] },
  ]);
});

test.for(["echo ran", "false || echo ran", "true; echo ran", "true\necho ran", "true & echo ran"])(
  "no part of %j runs where its folder is gone",
  (command) => {
    const { status, stdout } = spawnSync("/bin/sh", ["-c", inFolder("$(echo .)", command)], { env: {} });
    expect({ failed: status !== 0, stdout: String(stdout) }).toEqual({ failed: true, stdout: "" });
  },
);
