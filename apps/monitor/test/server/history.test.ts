import * as fs from "node:fs";
import { join } from "node:path";
import { calls, init, numbered, ralph, result, returns, says, saysEach, uses } from "@ralph/testkit/log-lines";
import { REPO_ROOT } from "@ralph/testkit/paths";
import { until, useSandbox } from "@ralph/testkit/project";
import { useVm } from "@ralph/testkit/sshd-vm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createMatcher, termsOf } from "../../src/lib/query.ts";
import { useLocalFolder, useMonitor } from "./harness.ts";

const LOOP = "loops/vm:a.jsonl";
const summaries = (events) => events.map((event) => event.summary);
const filler = (kilobytes: number) => uses("Read", { file_path: "big.txt" }, "x".repeat(kilobytes * 1000));

async function useHistory(files: Record<string, string>, folder = useLocalFolder()) {
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(join(folder.watchDir, name), text);
  // Their rows may have pushed the last one of a.jsonl out of the live feed.
  const hasNeighbours = "b.jsonl" in files;
  const monitor = await folder.start();
  const get = (route: string, query = {}) => fetch(`${monitor.url}/api/${route}/events?${new URLSearchParams(query)}`);
  const ask = async (route: string, query = {}) => (await get(route, query)).json();
  await until(async () =>
    (await ask(LOOP, { limit: 1 })).events?.some(({ summary, seq }) => summary === "the end" && (seq || hasNeighbours)),
  );
  async function all(route: string, limit: number, way = "before", query = {}) {
    const pages = [await ask(route, { ...query, limit, ...(way === "after" && { after: "start" }) })];
    while (pages.at(-1).more)
      pages.push(await ask(route, { ...query, limit, [way]: pages.at(-1).events.at(way === "after" ? -1 : 0).cursor }));
    return (way === "after" ? pages : pages.reverse()).flatMap(({ events }) => events);
  }
  return { ...folder, monitor, get, ask, all };
}

test("paging either way gives each row once and paired, whatever the sizes of lines and pages", async () => {
  const step = fc.record({
    kilobytes: fc.constantFrom(0, 0, 1, 30, 130, 520),
    isSlow: fc.boolean(),
    rotates: fc.nat(9),
  });
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 8, maxLength: 20 }),
    fc.integer({ min: 2, max: 9 }),
    async (steps, limit) => {
      const texts = [""];
      for (const [n, { kilobytes, isSlow, rotates }] of steps.entries()) {
        const output = `é${"x".repeat(kilobytes * 1000)}`;
        if (rotates === 0 && n > 0) texts.push("");
        texts[texts.length - 1] +=
          calls(`c${n}`, "Bash", { command: `step ${n}` }) +
          (isSlow ? says(`note ${n} ${output}`) : "") +
          returns(`c${n}`, output);
      }
      texts[texts.length - 1] += says("the end");
      const { all, monitor } = await useHistory(
        Object.fromEntries(texts.toReversed().map((text, age) => [`a.jsonl${age ? `.${age}` : ""}`, text])),
      );
      const { events: live } = await monitor.browser();
      const outline = (events) => events.map(({ id, type, summary }) => `${id} ${type} ${summary.slice(0, 15)}`);

      expect(live).toHaveLength(steps.length + steps.filter(({ isSlow }) => isSlow).length + 1);
      expect(outline(await all(LOOP, limit))).toEqual(outline(live));
      expect(outline(await all(LOOP, limit, "after"))).toEqual(outline(live));
      await monitor.close();
    },
  );
  await fc.assert(property, { seed: 18, numRuns: 6, endOnFailure: true });
});

test("a VM's rows are in the order of time, and a cursor outlasts a rotation and a restart", async () => {
  const said = (n: number) => says(`n${n}`, { timestamp: new Date(1e12 + n * 1000).toISOString() });
  const every = (rest: number) => Array.from({ length: 300 }, (_, n) => said(3 * n + rest)).join("");
  const history = await useHistory({
    "c.jsonl": every(2),
    "b.jsonl": init() + every(1),
    "a.jsonl": every(0) + says("the end", { timestamp: new Date().toISOString() }),
  });
  await until(async () => (await history.ask("vms/vm", { limit: 1 })).seq === 901);
  const rows = await history.all("vms/vm", 170);
  expect(summaries(rows)).toEqual([...numbered(0, 900), "the end"]);
  expect(summaries(await history.all("vms/vm", 170, "after"))).toEqual(summaries(rows));

  await history.monitor.close();
  fs.renameSync(history.log, `${history.log}.1`);
  const again = await useHistory({ "a.jsonl": says("the end") }, history);
  expect(summaries((await again.ask(LOOP, { before: rows[9].cursor })).events)).toEqual(["n0", "n3", "n6"]);
});

test("a search covers outcomes and the middle of long output, with the read-only SFTP key", async (context) => {
  const sandbox = useSandbox();
  const vm = await useVm(context, sandbox);
  const key = fs.readFileSync(`${vm.sshd.keyFile}.pub`, "utf8");
  fs.writeFileSync(`${vm.sshd.keyFile}.pub`, `restrict,command="internal-sftp -R" ${key}`);
  const middle = `${"a ".repeat(3000)}ECONNRESET${" z".repeat(3000)}`;
  const log = [
    uses("Bash", { command: "npm run migrate" }, "Exit code 1", true),
    calls("far", "Bash", { command: "make" }) + filler(900) + returns("far", middle) + filler(600),
    ralph({
      type: "check_finished",
      kind: "gate",
      command: "t",
      passed: false,
      binding: true,
      output: "1",
      wholeOutput: "1 cart total",
    }),
    filler(600) + saysEach(numbered(0, 600)) + says("the end"),
  ];
  const folder = { watchDir: vm.watchDir, start: () => useMonitor(sandbox, [vm.entry]) };
  const { ask } = await useHistory({ "a.jsonl": log.join("") }, folder);
  const found = async (query) => summaries((await ask(LOOP, query)).events);

  for (const q of ["MIGRATE", "npm migrate failed", '"exit 1"'])
    expect(await found({ q })).toEqual(["Running npm run migrate"]);
  expect(await found({ q: "econnreset make" })).toEqual(["Running make"]);
  for (const q of ["gate", "cart"]) expect(await found({ q })).toEqual(["Gate failed: t"]);
  expect(await found({ only: "problems" })).toEqual(["Running npm run migrate", "Gate failed: t"]);
  const [hit] = (await ask(LOOP, { q: "econnreset" })).events;
  expect(hit.resultContent).toContain("characters left out");
  expect((await ask(LOOP, { at: hit.cursor })).events).toMatchObject([{ id: hit.id, resultContent: middle }]);
});

test.for(["claude", "codex", "gemini", "opencode"])("each word that %s's rows show is found", async (agent) => {
  const recorded = fs.readFileSync(join(REPO_ROOT, `packages/agents/test/fixtures/${agent}/session.jsonl`), "utf8");
  const { ask, all } = await useHistory({ "a.jsonl": `${recorded}the end\n` });
  const rows = await all(LOOP, 100);
  for (const q of new Set(rows.flatMap((row) => `${row.summary} ${row.resultSummary ?? ""}`.match(/\w+/g)))) {
    const shown = rows.filter(createMatcher("All", termsOf(q)));
    expect(summaries((await ask(LOOP, { q })).events), q).toEqual(expect.arrayContaining(summaries(shown)));
  }
});

test("a bad request gets a 400 that says why, and no name leads out of the watched folder", async () => {
  const { get, sandbox } = await useHistory({ "a.jsonl": says("the end") });
  fs.writeFileSync(join(sandbox.dir, "outside.jsonl"), says("secret"));
  for (const query of [
    { before: "../outside" },
    { before: "" },
    { q: "x".repeat(20_000) },
    { limit: "0" },
    { limit: "1e9" },
    { only: "x" },
  ]) {
    const response = await get(LOOP, query);
    expect([response.status, (await response.json()).error]).toEqual([
      400,
      expect.stringContaining(`"${Object.keys(query)}"`),
    ]);
  }
  expect((await get("loops/vm:..%2Foutside.jsonl")).status).toBe(404);
});

test("line counts are those of the whole change, and odd lines read well", async () => {
  const lines = (amount: number, word: string) => numbered(0, amount, word.repeat(12)).join("\n");
  const seven = lines(7, "same");
  const { ask } = await useHistory({
    "a.jsonl": [
      uses("Write", { file_path: "a", content: lines(300, "line") }),
      uses("Edit", { file_path: "a", old_string: lines(60, "olds"), new_string: lines(60, "news") }),
      uses("Edit", { file_path: "a", old_string: seven, new_string: seven.replace("3", "three") }),
      uses("Edit", { file_path: "a", old_string: "\x1b[31mred" }, "10%\r50%\rnot found", true),
      '{"deployed":true}\n',
      says("2**n + m**2"),
      calls("cut", "Bash", { command: "sleep 9" }) + init("next") + says("the end"),
    ].join(""),
  });

  expect((await ask(LOOP)).events).toMatchObject([
    { changes: { added: 300, removed: 0 }, diff: expect.stringMatching(/\[12\d{3} characters left out\]/) },
    { changes: { added: 60, removed: 60 } },
    { changes: { added: 1, removed: 1 } },
    { input: { old_string: "red" }, resultContent: "10%\n50%\nnot found" },
    { type: "raw", summary: '{"deployed":true}' },
    { summary: "2**n + m**2" },
    { type: "tool_call", abandoned: true },
    { summary: "the end" },
  ]);
});

test("reading a log again changes no total", async () => {
  const text = init() + uses("Bash", { command: "git commit" }, "[main abc1234] Work") + result(1) + says("the end");
  const { log, monitor } = await useHistory({ "a.jsonl": text });
  const browser = await monitor.browser();

  fs.writeFileSync(log, `A new first line\n${text}${says("again")}`);
  await browser.hears("again");

  expect(await monitor.loop(Boolean)).toMatchObject({ costUsd: 1, counts: { toolCalls: 1, commits: 1 } });
});
