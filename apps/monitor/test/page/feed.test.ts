import { calls, returns, says, uses } from "@ralph/testkit/log-lines";
import { expect, test } from "vitest";
import { eventually, useDashboard } from "./dashboard.ts";
import { endsRun, startsRun, steps } from "./run-lines.ts";

const work = [
  startsRun("shop"),
  says("I will fix the total."),
  uses("Edit", { file_path: "/app/cart.ts", old_string: "a - b", new_string: "a + b" }),
  uses("Bash", { command: "npm test" }, "Exit code 1\nexpected 5, got 6", true),
  uses("Read", { file_path: "/app/tax.ts" }, "export const rate = 0.2;"),
].join("");

/** The rows in sight, and where each one is. */
const inSight = (feed) =>
  feed.evaluate((log) => {
    const { top, bottom } = log.getBoundingClientRect();
    return [...log.querySelectorAll(".summary")]
      .map((row) => [row.textContent.trim(), row.getBoundingClientRect().top])
      .filter(([, y]) => y >= top && y < bottom);
  });

test("a row opens to its command and output, or to a coloured diff, and an open call gets its result", async (context) => {
  const { feed, append } = await useDashboard(context, { one: work + calls("slow", "Bash", { command: "make" }) });
  const row = (text) => feed("one").getByRole("listitem").filter({ hasText: text });
  const colourOf = (locator) => locator.evaluate((element) => getComputedStyle(element).color);

  await row("npm test").getByRole("button").click();
  await eventually(() => row("npm test").innerText()).toMatch(
    /exit 1.*Command\s+npm test\s+Output.*expected 5, got 6/s,
  );

  await row("cart.ts").getByRole("button").click();
  const [removed, added] = ["-a - b", "+a + b"].map((text) => row("cart.ts").getByText(text));
  expect(await colourOf(removed)).toBe(await colourOf(row("npm test").locator(".summary")));
  expect(await colourOf(added)).not.toBe(await colourOf(removed));

  await row("make").getByRole("button").click();
  append("one", returns("slow", "Built in the end"));
  await eventually(() => row("make").innerText()).toContain("Built in the end");
});

test("filters and the search narrow feeds and VMs, and look inside closed rows", async (context) => {
  const { page, rows, order } = await useDashboard(context, { one: work, two: startsRun("blog") + says("Hello") });
  await page.getByRole("button", { name: "Problems", exact: true }).click();
  await eventually(() => rows("one")).toEqual(["Running npm test"]);
  await eventually(() => page.getByText("No event matches").count()).toBe(1);
  await page.getByRole("button", { name: "All", exact: true }).click();

  await page.getByRole("searchbox").fill("RATE tax");
  await eventually(() => rows("one")).toEqual(["Reading tax.ts"]);
  expect(await page.locator("mark").allInnerTexts()).toEqual(["tax"]);
  await eventually(order).toEqual(["one"]);

  await page.getByRole("searchbox").fill("no such thing");
  await page.getByText("Nothing matches").waitFor();
  await page.keyboard.press("Escape");
  await eventually(order).toEqual(["one", "two"]);
});

test("scrolling up pauses a feed, and nothing moves while thousands of events push the old ones out", async (context) => {
  const { page, feed, append, rows, order } = await useDashboard(context, {
    one: startsRun("shop") + steps(1, 90),
    two: startsRun("blog"),
  });
  await eventually(() => rows("one")).toContain("Step 90");
  await feed("one").hover();
  const end = await feed("one").evaluate((log) => log.scrollTop);
  await page.mouse.wheel(0, -400);
  await eventually(() => feed("one").evaluate((log) => log.scrollTop)).toBe(end - 400);
  const before = await inSight(feed("one"));
  expect(before.length).toBeGreaterThan(10);

  append("one", steps(91, 95));
  await page.getByRole("button", { name: "Paused · 5 new" }).waitFor();
  append("one", startsRun("second"), "second.jsonl");
  await page.getByRole("article", { name: "second" }).waitFor({ state: "attached" });
  expect(await inSight(feed("one"))).toEqual(before);

  append("one", steps(96, 6000) + calls("last", "Bash", { command: "the last one" }));
  append("two", endsRun("blocked", "One task is blocked."));
  await page.getByRole("article").getByText("the last one").waitFor({ state: "attached" });
  await eventually(() => page.title()).toContain("Blocked");
  expect(await inSight(feed("one"))).toEqual(before);
  expect(await order()).toEqual(["one", "two"]);
  expect((await rows("one")).length).toBeLessThanOrEqual(1000);

  await page.getByRole("button", { name: "Paused" }).click();
  await eventually(order).toEqual(["two", "one"]);
  await eventually(async () => (await inSight(feed("one"))).at(-1)?.[0]).toBe("Running the last one");
  expect((await rows("one")).length).toBeLessThan(100);
});

test("a feed that is dragged up pauses, and follows again at its end", async (context) => {
  const { page, feed, append, rows } = await useDashboard(context, { one: startsRun("shop") + steps(1, 90) });
  await eventually(() => rows("one")).toContain("Step 90");
  await feed("one").evaluate((log) => log.scrollTo(0, 0));
  await page.getByRole("button", { name: "Paused" }).waitFor();
  expect((await inSight(feed("one"))).map(([text]) => text)).toContain("Step 1");

  await feed("one").evaluate((log) => log.scrollTo(0, log.scrollHeight));
  await page.getByRole("button", { name: "Paused" }).waitFor({ state: "detached" });
  append("one", steps(91, 200));
  await eventually(async () => (await inSight(feed("one"))).at(-1)?.[0]).toBe("Step 200");
});

test("the keyboard alone reaches VMs, rows, filters and the search", async (context) => {
  const logs = { one: startsRun("blog") + endsRun("blocked", "Blocked."), two: work };
  const { page, rows, order, feed } = await useDashboard(context, logs);
  const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
  const press = async (key, read, expected) => {
    await page.keyboard.press(key);
    await eventually(async () => String(await read())).toMatch(expected);
  };
  await eventually(() => rows("two")).toContain("Reading tax.ts");
  await eventually(() => page.title()).toContain("Blocked");

  await press("n", focused, "Feed of one");
  await press("2", focused, "Feed of two");
  await press("ArrowUp", focused, "tax.ts");
  await press("k", focused, "npm test");
  await press("Enter", () => feed("two").innerText(), "expected 5, got 6");
  await press("j", focused, "tax.ts");
  await press("Home", focused, "Started in shop");
  await press("End", () => feed("two").locator("dd").count(), /^0$/);
  await press("z", order, /^two$/);
  await press("ArrowLeft", order, /^one$/);
  await press("Escape", order, /^one,two$/);
  await press("f", () => rows("two"), /^Running npm test$/);
  await press("Escape", () => rows("two"), "tax.ts");
  await press("?", () => page.getByRole("dialog").count(), "1");
  await press("Escape", () => page.getByRole("dialog").count(), "0");
  await press("/", focused, "Search");
  await page.keyboard.type("fix the");
  await press("Enter", focused, "Feed of two");
  expect(await rows("two")).toEqual(["I will fix the total."]);
});
