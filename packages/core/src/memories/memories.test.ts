import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createProject } from "@ralph/testkit/project";
import fc from "fast-check";
import { expect, test } from "vitest";
import { formatMemories, formatMemory, insertEntry, MEMORY_TYPES, parseMemories, removeEntries } from "./format.ts";
import { primeText } from "./prompt.ts";
import { memoriesFile, readMemories } from "./read.ts";
import { addMemory, deleteMemory } from "./write.ts";

const FILE = ".ralph/agent/memories.md";
const TODAY = "2026-03-01";
const parse = (text) => parseMemories(text, TODAY).memories;
const plainFolder = (files = {}) => createProject(files, { git: false });
const memory = (seconds, content, type = "fix") => ({
  id: `mem-${seconds}-0a3f`,
  type,
  content,
  tags: [],
  created: TODAY,
});

const HAND_WRITTEN = `# Memories
Read this first.

## Patterns
> A motto of ours

### mem-100-aaaa
> Old pattern
<!-- tags: a | created: 2026-01-02 -->

A remark of mine.

## Fixes

## References
- a link
`;

const line = fc.oneof(
  fc.string({ unit: "grapheme" }),
  fc.constantFrom("", "  code", "> quote", "## Fixes", "### mem-1-aaaa", "<!-- tags: x | created: 2020-01-01 -->"),
);
const draft = fc.record({
  type: fc.constantFrom(...MEMORY_TYPES),
  content: fc.array(line).map((lines) => ["first", ...lines, "last"].join("\n")),
  tags: fc.array(fc.stringMatching(/^[a-z語][a-z .]{0,6}[a-z]$/)),
});

test("any memory reads back as written, and deleting it gives back the user's file", () => {
  const property = fc.property(fc.array(draft), fc.constantFrom("\n", "\r\n", "\r"), (drafts, lineEnd) => {
    const original = `${HAND_WRITTEN}\n## Decisions\n\n## Context\n`.replaceAll("\n", lineEnd);
    const added = drafts.map((fields, index) => ({ ...memory(200 + index, ""), ...fields }));
    const full = added.reduce(
      (file, entry) => insertEntry(file, entry.type, formatMemory(entry)),
      Buffer.from(original),
    );
    expect(parse(full.toString()).sort((a, b) => a.id.localeCompare(b.id))).toEqual([...parse(original), ...added]);
    expect(added.reduce((file, { id }) => removeEntries(file, id), full).toString()).toBe(original);
  });
  fc.assert(property, { seed: 3, numRuns: 100 });
});

test("a file typed with other case, spacing and dates reads the same", () => {
  const typed = "## FIXES\n###  MEM-100-AAAA\n>one\r>\r\n>\u00a0two\n<!--Tags: a,b|Created: 2026/1/2-->";
  expect(parse(typed)).toEqual([
    { id: "mem-100-aaaa", type: "fix", content: "one\n\ntwo", tags: ["a", "b"], created: "2026-01-02" },
  ]);
});

test("an entry whose text is not quoted is reported with its line", () => {
  const project = plainFolder({ [FILE]: "## Fixes\n### mem-100-aaaa\nnot quoted\n" });
  expect(readMemories(project.root)).toMatchObject({ memories: [], problems: [{ lines: [2] }] });
});

test("a wrapped line that lacks its quote mark is reported, and the rest is read", () => {
  const project = plainFolder({
    [FILE]: "### mem-100-aaaa\n> Start the\ndatabase first\n\n<!-- tags: db -->\nMine.\n",
  });
  expect(readMemories(project.root)).toMatchObject({
    memories: [{ content: "Start the" }],
    problems: [{ lines: [3] }],
  });
});

test("a quote below an entry joins no memory, also once that entry is deleted", () => {
  const entries = [memory(1, "one"), memory(2, "two")];
  const file = Buffer.from(`${entries.map(formatMemory).join("\n")}> A motto\n`);
  const left = removeEntries(file, entries[1].id).toString();

  expect(parse(file.toString()).map(({ content }) => content)).toEqual(["one", "two"]);
  expect(parse(left).map(({ content }) => content)).toEqual(["one"]);
  expect(left).toContain("> A motto");
});

test("a write keeps a BOM and bytes that are not UTF-8, and puts the new memory first", async () => {
  const project = plainFolder({ [FILE]: "" });
  const original = Buffer.from("\xef\xbb\xbf## Fixes\n\n### mem-100-aaaa\n> old\n\ncaf\xe9\n", "latin1");
  writeFileSync(project.path(FILE), original);

  const { id } = await addMemory(project.root, { type: "fix", content: "新しい\r\n\r\n  two", tags: [] });
  expect(readMemories(project.root).memories.map(({ content }) => content)).toEqual(["新しい\n\n  two", "old"]);

  await deleteMemory(project.root, id);
  expect(readFileSync(project.path(FILE))).toEqual(original);
});

test.each([
  [{ content: " \n" }, "is empty"],
  [{ content: "x".repeat(70_000) }, "longer than 64 KB"],
  [{ tags: ["a|b"] }, "cannot be stored"],
])("a memory that cannot be stored is refused (%#)", async (fields, message) => {
  const project = plainFolder();
  await expect(addMemory(project.root, { type: "fix", content: "x", tags: [], ...fields })).rejects.toThrow(message);
  expect(project.exists(".ralph")).toBe(false);
});

test("a memories file that links out of the project is not written", async () => {
  const project = plainFolder({ "../profile": "mine" });
  mkdirSync(project.path(".ralph/agent"), { recursive: true });
  symlinkSync(project.path("../profile"), memoriesFile(project.root));
  await expect(addMemory(project.root, { type: "fix", content: "x", tags: [] })).rejects.toThrow("out of the project");
  expect(project.read("../profile")).toBe("mine");
});

test("a budget keeps the newest whole memories, and says how many are left out", () => {
  const memories = [memory(1, "old ".repeat(20), "pattern"), memory(3, "huge ".repeat(500)), memory(2, "newer")];
  const text = primeText(memories, 60);
  expect(parse(text)).toEqual([memories[2]]);
  expect(text).toContain("2 memories left out");
  expect(primeText(memories, 0)).toBe(formatMemories(memories));
});

test("the primed text never exceeds its budget", () => {
  const property = fc.property(fc.array(draft), fc.integer({ min: 25, max: 400 }), (drafts, budget) => {
    const memories = drafts.map((fields, index) => ({ ...memory(index, ""), ...fields }));
    expect(Buffer.byteLength(primeText(memories, budget))).toBeLessThanOrEqual(budget * 4);
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
});
