import { appendFileSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { useSandbox } from "@ralph/testkit/project";
import fc from "fast-check";
import { expect, test } from "vitest";
import { appendJsonl, followJsonl, readJsonl, readJsonlTail } from "./jsonl.ts";

const any = (fields) => fields;
const scratchFile = () => join(useSandbox().dir, "log.jsonl");
const texts = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom('}{"', "\\", '\\"}', "\n", "\u2028"));

test("records come back as written, also when their lines are glued", () => {
  const path = scratchFile();
  const property = fc.property(fc.array(fc.record({ text: texts }), { minLength: 1 }), (records) => {
    rmSync(path, { force: true });
    for (const record of records) appendJsonl(path, record);
    expect(readJsonl(path, any)).toEqual({ records, problems: [] });
    writeFileSync(path, readFileSync(path, "utf8").replaceAll("\n", ""));
    expect(readJsonl(path, any)).toEqual({ records, problems: [] });
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a BOM, CRLF, blank lines and a missing last line end change nothing", () => {
  const path = scratchFile();
  writeFileSync(path, '\ufeff{"n":1}\r\n\r\n  \r\n{"n":2}');
  expect(readJsonl(path, any)).toEqual({ records: [{ n: 1 }, { n: 2 }], problems: [] });
});

test("bad lines are skipped and named by file and line", () => {
  const path = scratchFile();
  writeFileSync(path, '{"n":1}\nnonsense\n[1]\n{"n":2}{"n":\n{"n":3}\n');
  const { records, problems } = readJsonl(path, any);
  expect(records).toEqual([{ n: 1 }, { n: 2 }, { n: 3 }]);
  expect(problems).toEqual([{ path, lines: [2, 3, 4], message: `Skipped 3 bad lines at ${path}:2, 3, 4.` }]);
});

test("a record appended after a torn line is not lost with it", () => {
  const path = scratchFile();
  writeFileSync(path, '{"text":"cut o');
  appendJsonl(path, { n: 1 });
  expect(readJsonl(path, any)).toMatchObject({ records: [{ n: 1 }], problems: [{ lines: [1] }] });
});

test("an append does not go through a link", () => {
  const path = scratchFile();
  writeFileSync(`${path}.target`, "mine");
  symlinkSync(`${path}.target`, path);
  expect(() => appendJsonl(path, {})).toThrow("is a link");
  expect(readFileSync(`${path}.target`, "utf8")).toBe("mine");
});

test("the tail leaves the start unread, and still counts lines from the top", () => {
  const path = scratchFile();
  const lines = Array.from({ length: 5000 }, (_, n) => JSON.stringify({ n, text: "語".repeat(n % 50) }));
  writeFileSync(path, `early nonsense\n${lines.join("\n")}\nlate nonsense\n`);
  const { records, problems } = readJsonlTail(path, any, (tail) => tail.length >= 300);
  expect(records.length).toBeLessThan(2000);
  expect(records.slice(-300)).toEqual(lines.slice(-300).map((line) => JSON.parse(line)));
  expect(problems).toMatchObject([{ lines: [5002] }]);
});

test("a follower gives each record once, wherever the writes are cut", () => {
  const path = scratchFile();
  const property = fc.property(
    fc.array(fc.record({ text: texts })),
    fc.integer({ min: 1, max: 40 }),
    (records, step) => {
      rmSync(path, { force: true });
      const bytes = Buffer.from(records.map((record) => `${JSON.stringify(record)}\n`).join(""));
      const follower = followJsonl(path, any);
      const seen = follower.read();
      for (let at = 0; at < bytes.length; at += step) {
        appendFileSync(path, bytes.subarray(at, at + step));
        seen.push(...follower.read());
      }
      expect({ seen, offset: follower.offset }).toEqual({ seen: records, offset: bytes.length });
    },
  );
  fc.assert(property, { seed: 2, numRuns: 40 });
});

test("a follower starts again when the file is replaced by a longer one", () => {
  const path = scratchFile();
  const follower = followJsonl(path, any);
  appendJsonl(path, { n: 1 });
  follower.read();
  rmSync(path);
  for (const n of [2, 3]) appendJsonl(path, { n });
  expect(follower.read()).toEqual([{ n: 2 }, { n: 3 }]);
});
