import { calls, init, ralph, says, uses } from "@ralph/testkit/log-lines";
import { expect, test } from "vitest";
import { eventually, useDashboard } from "./dashboard.ts";
import { endsRun, finishesIteration, startsRun, steps } from "./run-lines.ts";

const redGate = ralph({
  type: "check_finished",
  kind: "gate",
  command: "npm test",
  passed: false,
  binding: true,
  durationMs: 900,
  output: "1 failing",
});

test("a card says what the loop is on, how far along, what it does, what it cost and what holds it back", async (context) => {
  const log =
    startsRun("shop", { branch: "refunds" }) +
    uses("Bash", { command: "false" }, "Exit code 1", true) +
    finishesIteration(1.25);
  const { page, panel, append } = await useDashboard(context, { one: log + redGate });
  append("one", init("s1", "shop") + calls("slow", "Bash", { command: "npm run build" }));

  const card = panel("one").getByRole("article");
  await eventually(() => card.innerText()).toContain("npm run build");
  const text = await card.innerText();
  for (const fact of ["shop", "refunds", "Add refunds", "2 of 5 done", "Running", "$1.25"])
    expect(text).toContain(fact);
  expect(text).toMatch(/Stuck on.*npm test/);
  expect(text).toMatch(/just now|\ds ago|for \d+m/);
  await eventually(() => card.getByRole("img").getAttribute("aria-label")).toBe(
    "2 tool calls and 2 errors in 30 minutes",
  );
  await eventually(() => page.getByRole("contentinfo").innerText()).toMatch(
    /\d\s+tool calls\/min\s+0\s+commits\/hr\s+2\s+errors\/hr\s+\$1\.25/,
  );
});

test("five VMs fit one screen; trouble moves to the front and into the tab, until it is dismissed", async (context) => {
  const names = ["a", "b", "c", "d", "e"];
  const logs = Object.fromEntries(names.map((name) => [name, startsRun(`app-${name}`) + steps(1, 40)]));
  const { page, panel, feed, append, order } = await useDashboard(context, logs);
  const icon = () => page.locator("link[rel=icon]").getAttribute("href");
  await eventually(() => page.title()).toBe("5 running · Ralph");
  const calmIcon = await icon();
  expect(await order()).toEqual(names);
  await feed("d").focus();

  append("d", endsRun("blocked", "One task is blocked."));

  await eventually(order).toEqual(["d", "a", "b", "c", "e"]);
  expect(await page.title()).toBe("(1) app-d: Blocked · Ralph");
  expect(await icon()).not.toBe(calmIcon);
  await eventually(() => page.evaluate(() => document.activeElement.ariaLabel)).toBe("Feed of d");
  for (const name of names) {
    const box = await panel(name).boundingBox();
    expect(box.y + box.height).toBeLessThan(900);
    await eventually(() =>
      feed(name).evaluate((log) => log.scrollHeight - log.scrollTop - log.clientHeight),
    ).toBeLessThan(2);
  }
  expect(await page.getByText("Paused").count()).toBe(0);

  await page.getByRole("button", { name: "Dismiss" }).click();
  await eventually(order).toEqual(names);
  await page.reload();
  await eventually(() => page.title()).toBe("4 running · Ralph");
});

test("a VM with no loop says how to start one", async (context) => {
  const { page, panel, append, rows } = await useDashboard(context, { one: "" });
  await eventually(() => panel("one").innerText()).toMatch(/No loops yet.*ralph run.*logs\/one/s);
  expect(await page.getByText("errors/hr").count()).toBe(0);

  append("one", init("s1", "shop") + says("Hello"));
  await eventually(() => rows("one")).toContain("Hello");
  expect(await page.getByText("No loops yet").count()).toBe(0);
});

test("hundreds of finished loops are put away, and a loop's name narrows the feed to it", async (context) => {
  const { panel, append, rows } = await useDashboard(context, { one: "" });
  for (let index = 0; index < 300; index++) {
    append("one", startsRun(`old-${index}`) + endsRun("completed", "All done."), `old-${index}.jsonl`);
  }
  const more = panel("one").getByRole("button", { name: /(earlier|more) loops/ });
  await eventually(() => more.innerText()).toContain("299 earlier loops");
  append("one", startsRun("shop") + says("From the shop"), "shop.jsonl");
  append("one", startsRun("blog") + says("From the blog"), "blog.jsonl");
  await eventually(() => rows("one")).toEqual(expect.arrayContaining(["From the shop", "From the blog"]));
  await eventually(() => panel("one").getByRole("article").count()).toBe(2);

  await panel("one").getByRole("heading", { name: "blog" }).getByRole("button").click();
  await eventually(() => rows("one")).not.toContain("From the shop");
  expect(await rows("one")).toContain("From the blog");

  await more.click();
  await eventually(() => panel("one").getByRole("article").count()).toBe(12);
});

test("of 50 VMs only those on the screen draw their feeds", async (context) => {
  const logs = Object.fromEntries(
    Array.from({ length: 50 }, (_, index) => [`vm${index}`, startsRun("shop") + steps(1, 100)]),
  );
  const { page, panel, rows } = await useDashboard(context, logs);
  await eventually(() => page.title()).toBe("50 running · Ralph");
  await eventually(() => rows("vm0")).toContain("Step 100");
  expect(await page.locator("li").count()).toBeLessThan(400);

  await panel("vm49").scrollIntoViewIfNeeded();
  await eventually(() => rows("vm49")).toContain("Step 100");
  const [last, box] = await Promise.all([
    panel("vm49").getByText("Step 100").last().boundingBox(),
    panel("vm49").boundingBox(),
  ]);
  expect(last.y + last.height).toBeLessThan(box.y + box.height);
});

test("the theme follows the system until it is switched, and the choice is kept", async (context) => {
  const { page } = await useDashboard(context, { one: "" });
  const isDark = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 64);
  expect(await isDark()).toBe(false);
  await page.emulateMedia({ colorScheme: "dark" });
  await eventually(isDark).toBe(true);

  await page.keyboard.press("t");
  await eventually(isDark).toBe(false);
  await page.reload();
  await page.getByText("No loops yet").waitFor();
  expect(await isDark()).toBe(false);
});

test("whatever a log says stays text, and the page asks for nothing from elsewhere", async (context) => {
  const markup = `<img src=x onerror="document.title='changed'"><b id="planted">bold</b>`;
  const log = [
    startsRun(markup, { branch: markup, task: markup }),
    says(markup),
    `${markup}\n`,
    uses("Bash", { command: markup }, markup, true),
    uses("Edit", { file_path: "a.html", old_string: "old", new_string: markup }),
  ];
  const { page, feed, rows, url } = await useDashboard(context, { one: log.join("") });
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.reload();
  await eventually(() => rows("one")).toContain("Editing a.html");
  await page.getByRole("searchbox").fill("<");
  for (const row of await feed("one").locator("button.row").all()) await row.click();

  expect(
    (await feed("one").locator("dd").allInnerTexts()).filter((text) => text.includes(markup)).length,
  ).toBeGreaterThan(4);
  expect(await page.locator("img, #planted").count()).toBe(0);
  expect(requests.filter((address) => !address.startsWith(url) && !address.startsWith("data:"))).toEqual([]);
  const policy = await page.locator("meta[http-equiv=content-security-policy]").getAttribute("content");
  expect(policy).toContain("default-src 'none'");
});

test("alerts that do not fit are counted, and their chips bring them into view", async (context) => {
  const logs = Object.fromEntries(["a", "b", "c", "d", "e"].map((name) => [name, startsRun(`app-${name}`)]));
  const { page, panel, append } = await useDashboard(context, logs);
  for (const name of ["tax", "cart", "mail"])
    append("e", startsRun(name) + endsRun("blocked", `No ${name}.`), `${name}.jsonl`);
  await page.getByRole("button", { name: "3 need you" }).waitFor();
  await panel("e")
    .getByRole("button", { name: /\d more below/ })
    .waitFor();

  await page.getByRole("navigation").getByRole("button").last().click();

  const isOnTop = (element) => {
    const { x, y } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + 4, y + 4));
  };
  await eventually(() => panel("e").getByRole("button", { name: "Copy" }).last().evaluate(isOnTop)).toBe(true);
});
