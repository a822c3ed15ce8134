import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { calls, init, returns } from "@ralph/testkit/log-lines";
import { useSandbox } from "@ralph/testkit/project";
import { useVm } from "@ralph/testkit/sshd-vm";
import { expect, test } from "vitest";
import { eventually, useDashboard } from "./dashboard.ts";
import { startsRun, steps } from "./run-lines.ts";

const stepNames = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => `Step ${from + index}`);
const EVENTS = "/api/loops/one:build.jsonl/events";

test("a page that is cut off says so, and then goes on with no hole and no repeat", async (context) => {
  const log = init("s1", "shop") + calls("slow", "Bash", { command: "make" }) + steps(1, 5);
  const { page, panel, relay, append, rows, served } = await useDashboard(context, { one: log });
  await eventually(() => rows("one")).toContain("Step 5");

  relay.block();
  await eventually(() => page.title()).toBe("(!) Disconnected · Ralph");
  expect(await page.getByRole("alert").innerText()).toContain("No contact with the monitor");
  expect(await panel("one").getByRole("article").innerText()).toMatch(/Disconnected.*may still be running/s);
  append("one", returns("slow", "Exit code 2", true) + steps(6, 10));
  await eventually(() => served(EVENTS)).toContain("Step 10");
  relay.restore();

  await eventually(() => rows("one")).toEqual(["Running make", ...stepNames(1, 10)]);
  expect(await panel("one").innerText()).toContain("exit 2");
  await eventually(() => page.title()).toBe("1 running · Ralph");
});

test("where more was missed than the monitor keeps, the rest comes from the log", async (context) => {
  const { page, feed, relay, append, rows, served } = await useDashboard(context, {
    one: init("s1", "shop") + steps(1, 5),
  });
  await eventually(() => rows("one")).toContain("Step 5");
  await feed("one").press("Home");
  relay.block();
  await page.getByRole("alert").waitFor();
  append("one", steps(6, 800));
  await eventually(() => served(EVENTS)).toContain("Step 800");
  relay.restore();
  await page.getByRole("alert").waitFor({ state: "detached" });

  await page.keyboard.press("End");
  await eventually(() => rows("one")).toContain("Step 800");
  await page.keyboard.press("Home");
  await eventually(() => rows("one")).toEqual(stepNames(1, 100));
  await page.getByRole("button", { name: "Newer rows" }).scrollIntoViewIfNeeded();
  await eventually(async () => (await rows("one")).slice(0, 200)).toEqual(stepNames(1, 200));
});

test("a link that dies in silence is noticed", async (context) => {
  const { page, relay, append, rows } = await useDashboard(context, { one: init("s1", "shop") + steps(1, 2) });
  await page.clock.install();
  await page.reload();
  await eventually(() => rows("one")).toContain("Step 2");

  relay.stall();
  append("one", steps(3, 4));
  await eventually(() => page.clock.runFor(5000).then(() => page.title())).toContain("Disconnected");
  relay.restore();
  await eventually(() => rows("one")).toEqual(stepNames(1, 4));
});

test("after the monitor restarts, the feed is rebuilt and repeats nothing", async (context) => {
  const { append, rows, restartMonitor } = await useDashboard(context, { one: init("s1", "shop") + steps(1, 3) });
  await eventually(() => rows("one")).toContain("Step 3");
  await restartMonitor();
  append("one", steps(4, 6));
  await eventually(() => rows("one")).toEqual(stepNames(1, 6));
});

test("a VM that cannot be reached comes first, and its loop never looks finished", async (context) => {
  const sandbox = useSandbox();
  const vm = await useVm(context, sandbox, { name: "far" });
  const append = (text) => appendFileSync(join(vm.watchDir, "build.jsonl"), text);
  append(startsRun("shop") + steps(1, 2));
  const { page, panel, rows, order } = await useDashboard(
    context,
    { near: startsRun("blog") },
    { sandbox, vms: [vm.entry] },
  );
  await eventually(() => rows("far")).toContain("Step 2");

  vm.relay.block();
  await eventually(order).toEqual(["far", "near"]);
  expect(await page.title()).toBe("(1) far: Disconnected · Ralph");
  await eventually(() => panel("far").innerText()).toMatch(
    /Disconnected for.*Dismiss.*shop.*Disconnected.*may still be running/s,
  );

  append(steps(3, 4));
  vm.relay.restore();
  await eventually(async () => (await rows("far")).filter((row) => row.startsWith("Step"))).toEqual(stepNames(1, 4));
  await eventually(() => page.title()).toBe("2 running · Ralph");
});
