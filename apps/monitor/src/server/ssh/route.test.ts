import { execFileSync } from "node:child_process";
import { createProject } from "@ralph/testkit/project";
import { requireProgram } from "@ralph/testkit/requirements";
import { expect, test } from "vitest";
import { planRoute } from "./route.ts";

function useSshConfig(config: string, more = {}) {
  const project = createProject({ ".ssh/config": "", ...more }, { git: false });
  project.write({ ".ssh/config": config.replaceAll("HOME", project.root) });
  const plan = (host: string, entry = {}) =>
    planRoute(
      { name: "vm", host, local: false, watchDir: "", folders: [], maxAgeMs: 1, ...entry },
      { home: project.root, env: {} },
    );
  return { project, plan };
}

test("host, port and user come out as they do for ssh itself", (context) => {
  const { project, plan } = useSshConfig(
    [
      "Host web-* !web-old",
      "  Include HOME/.ssh/ports",
      "  HostName %h.example",
      "  User web # a comment",
      "Host db",
      "\tHOSTNAME=DB.example",
      "Match originalhost db",
      "  Port 2200",
      "Host *",
      "  User anyone",
    ].join("\n"),
    { ".ssh/ports": "Port 2201\nHost other\n  Port 2202\n" },
  );

  for (const host of ["web-1", "web-old", "db", "me@db", "plain.example", "::1"]) {
    const printed = execFileSync(requireProgram(context, "ssh"), ["-G", "-F", project.path(".ssh/config"), host], {
      env: project.sandbox.env,
      encoding: "utf8",
      stdio: "pipe",
    });
    const value = (name: string) => printed.match(new RegExp(`^${name} (.*)`, "m"))?.[1];
    expect(plan(host), host).toMatchObject([
      { host: value("hostname"), port: Number(value("port")), user: value("user") },
    ]);
  }
});

test("the entry outranks ~/.ssh/config, and jump hosts come first, in order", () => {
  const { plan } = useSshConfig(
    "Host vm\n  User a\n  Port 1\n  ProxyJump one,me@[::1]:23\nHost one\n  ProxyJump zero\n",
  );

  expect(plan("vm", { user: "b", port: 2 })).toMatchObject([
    { knownAs: "zero" },
    { knownAs: "one" },
    { knownAs: "[::1]:23", user: "me" },
    { knownAs: "[vm]:2", user: "b" },
  ]);
  expect(plan("vm:3", { proxyJump: "none", password: "p" })).toMatchObject([{ port: 3, password: "p" }]);
  expect(plan("vm", { password: "p" }).filter((hop) => hop.password)).toHaveLength(1);
});

test("no command in ~/.ssh/config is ever run", () => {
  const { project, plan } = useSshConfig(
    'Match exec "touch HOME/ran"\n  Port 1\nHost piped\n  ProxyCommand touch HOME/ran\n',
  );

  expect(plan("vm")).toMatchObject([{ port: 22 }]);
  expect(() => plan("piped")).toThrow("ProxyCommand");
  expect(project.exists("ran")).toBe(false);
});

test("circles are refused", () => {
  expect(() => useSshConfig("Host *\n  ProxyJump gate\n").plan("vm")).toThrow("circle");
  expect(() => useSshConfig("Include config\n").plan("vm")).toThrow("includes itself");
});
