import { calls, ralph, returns, says, uses } from "@ralph/testkit/log-lines";
import { expect, test } from "vitest";
import { eventually, useDashboard } from "./dashboard.ts";
import { endsRun, startsRun, steps } from "./run-lines.ts";

const fails = (command: string, output = "Exit code 1") => uses("Bash", { command }, output, true);
const focused = (page) => page.evaluate(() => document.activeElement.querySelector(".summary")?.textContent.trim());

test("a failure of long ago is found, opens whole, and stays in sight among its neighbours", async (context) => {
  const output = `Exit code 1\n${"a ".repeat(2000)}no such table${" z".repeat(2000)}`;
  const log = steps(1, 300) + fails("npm run migrate", output) + steps(301, 5000);
  const { page, feed, rows, order } = await useDashboard(context, { one: log, two: says("Hello") });
  await eventually(() => rows("one")).toContain("Step 5000");

  await page.getByRole("searchbox").fill('"no such table" failed');
  await eventually(() => rows("one")).toEqual(["Running npm run migrate"]);
  await eventually(order).toEqual(["one"]);
  await feed("one").getByText("migrate").click();
  await feed("one").locator("mark", { hasText: "no such table" }).waitFor();
  await page.keyboard.press("Escape");

  await eventually(async () => (await rows("one")).join()).toContain("Step 300,Running npm run migrate,Step 301");
  await page.keyboard.press("k");
  await eventually(() => focused(page)).toBe("Step 300");
});

test("scrolling goes back to the first line with no hole, and a quiet loop has its own rows", async (context) => {
  const { page, panel, feed, rows, append } = await useDashboard(context, { one: "" });
  append("one", says("Yesterday", { timestamp: new Date(Date.now() - 86_400_000).toISOString() }), "quiet.jsonl");
  await eventually(() => feed("one").locator("time").allInnerTexts()).toEqual([
    expect.stringMatching(/^\w{3} \d\d \d\d:/),
  ]);
  append("one", steps(1, 850));
  await eventually(() => rows("one")).toContain("Step 850");

  await feed("one").hover();
  await eventually(() => page.mouse.wheel(0, -30_000).then(() => feed("one").innerText())).toContain(
    "Start of the log",
  );
  expect(await rows("one")).toEqual(["Yesterday", ...Array.from({ length: 850 }, (_, n) => `Step ${n + 1}`)]);
  await page.keyboard.press("End");
  await page.getByText("Paused").waitFor({ state: "detached" });

  await panel("one").getByRole("heading", { name: "quiet" }).getByRole("button").click();
  await eventually(() => rows("one")).toEqual(["Yesterday"]);
});

test("a failure that comes during a pause is news, and a press on a moving feed opens its row", async (context) => {
  const log = steps(1, 90) + calls("slow", "Bash", { command: "e2e" }) + fails("lint");
  const { page, feed, rows, append, served } = await useDashboard(context, { one: log });
  await feed("one").getByText("lint").hover();
  await page.mouse.down();
  append("one", steps(91, 93));
  await eventually(() => rows("one")).toContain("Step 93");
  await page.mouse.up();
  await feed("one").getByText("Output").waitFor();

  await page.keyboard.press("f");
  await feed("one").getByText("No earlier match").waitFor();
  await feed("one").getByText("lint").first().click();
  append("one", returns("slow", "Exit code 1", true));
  await page.getByRole("button", { name: "Paused · 1 new" }).waitFor();
  expect(await rows("one")).toEqual(["Running lint", "Running e2e"]);
  expect(await served("/api/status")).toContain('"errors":2');
});

test("the keyboard keeps its place, and leaves an IME alone", async (context) => {
  const { page, rows } = await useDashboard(context, { one: steps(1, 9), two: steps(1, 150) });
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await eventually(() => rows("two")).toContain("Step 150");
  await press("2", ...Array(50).fill("k"));
  await eventually(() => focused(page)).toBe("Step 101");

  for (const [index, keys] of [
    ["z"],
    ["z"],
    ["ArrowLeft", "ArrowRight"],
    ["Tab", "Shift+Tab"],
    ["/", "Escape"],
  ].entries()) {
    await press(...keys, "k");
    await eventually(() => focused(page)).toBe(`Step ${100 - index}`);
  }

  const field = page.getByRole("searchbox");
  await field.fill("かな");
  for (const key of ["Escape", "Enter"]) await field.dispatchEvent("keydown", { key, isComposing: true });
  expect(await field.evaluate((input) => [input.value, input === document.activeElement])).toEqual(["かな", true]);
});

test("a dismissal holds in every tab, and on a phone a long reason opens", async (context) => {
  const reason = `${"The rates are missing. ".repeat(20)}Ask finance.`;
  const blocks = (title) => ralph({ type: "task_blocked", task: { id: "3", title }, reason, progress: { blocked: 1 } });
  const logs = {
    one: startsRun("shop") + blocks("Tax") + blocks("Fees"),
    two: startsRun("blog") + endsRun("blocked", "Stuck."),
  };
  const { page, panel, url } = await useDashboard(context, logs);
  const other = await page.context().newPage();
  await other.goto(url);
  await page.setViewportSize({ width: 360, height: 700 });
  await page.bringToFront();
  await panel("one").getByRole("button", { name: "More", exact: true }).first().click();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  await page.getByRole("button", { name: "3 need you" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Dismiss" }).first().click();
  await other.getByRole("button", { name: "Dismiss" }).last().click();
  await page.reload();

  for (const tab of [page, other]) await eventually(() => tab.title()).toBe("(1) shop: Blocked · Ralph");
});
