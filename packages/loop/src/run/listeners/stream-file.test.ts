import * as fs from "node:fs";
import { createProject } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { newStreamName, StreamFile } from "./stream-file.ts";

test("a new file clears away Ralph's old and surplus ones, and nobody else's", () => {
  const folder = createProject({}, { git: false });
  const plant = (name: string, minutesAgo: number, megabytes = 0) => {
    const time = new Date(Date.now() - minutesAgo * 60_000);
    folder.write({ [name]: "" });
    fs.truncateSync(folder.path(name), megabytes * 2 ** 20);
    fs.utimesSync(folder.path(name), time, time);
    return name;
  };
  const own = (end = "") => `${newStreamName("build")}${end}.jsonl`;
  const eightDays = 8 * 24 * 60;
  const kept = [plant(own(), 0, 200), plant(own(), 1, 100), plant("20260101-000000-build.jsonl", eightDays)];
  plant(own(), 10, 1);
  plant(`${own()}.1`, 2, 1);
  plant(own(".worker-2"), eightDays);

  new StreamFile(folder.root, "new", () => []).close();

  expect(fs.readdirSync(folder.root).sort()).toEqual([...kept, "new.jsonl"].sort());
});

test("a link that stands at its name is not written through", () => {
  const folder = createProject({ target: "mine" }, { git: false });
  fs.symlinkSync("target", folder.path("new.jsonl"));

  expect(() => new StreamFile(folder.root, "new", () => [])).toThrow("EEXIST");
  expect(folder.read("target")).toBe("mine");
});
