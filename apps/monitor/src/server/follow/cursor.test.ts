import fc from "fast-check";
import { expect, test } from "vitest";
import { Cursor } from "./cursor.ts";

function useCursor() {
  const lines: string[] = [];
  const sink = {
    pace: () => undefined,
    arriving() {},
    restarted() {},
    line: (text: string) => text && lines.push(text),
  };
  return { lines, cursor: new Cursor(sink) };
}

/** A file that holds `content()`, over a link that fails after `reads` reads. */
const fileOf = (content: () => Buffer, reads = Infinity) => ({
  async read(buffer: Buffer, length: number, position: number) {
    if (reads-- <= 0) throw new Error("cut");
    return content()
      .subarray(position, position + length)
      .copy(buffer);
  },
  close() {},
});

test("however a file grows and reads fail, each line comes once and in order", async () => {
  const line = fc.tuple(fc.constantFrom("a", "é", "語", "😀", "{}"), fc.oneof(fc.nat(300), fc.nat(90_000)));
  const step = fc.record({ share: fc.nat(100), reads: fc.nat(5) });
  await fc.assert(
    fc.asyncProperty(fc.array(line, { maxLength: 20 }), fc.array(step), async (shapes, steps) => {
      const written = shapes.map(([text, times], index) => `${index} ${text.repeat(times)}`);
      const bytes = Buffer.from(written.map((text) => `${text}\n`).join(""));
      const { lines, cursor } = useCursor();

      for (const { share, reads } of steps.toSorted((a, b) => a.share - b.share)) {
        const soFar = bytes.subarray(0, Math.floor((bytes.length * share) / 100));
        expect(
          await cursor
            .drain(
              fileOf(() => soFar, reads),
              null,
            )
            .catch(() => true),
        ).toBe(true);
      }
      await cursor.drain(
        fileOf(() => bytes),
        null,
      );

      expect(lines).toEqual(written);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("a file that is rewritten in the middle of a long read gives none of its new text", async () => {
  const { lines, cursor } = useCursor();
  const versions = ["old\n", "new\n"].map((text) => Buffer.from(text.repeat(200_000)));
  let reads = 0;

  expect(
    await cursor.drain(
      fileOf(() => versions[reads++ < 3 ? 0 : 1] as Buffer),
      null,
    ),
  ).toBe(false);
  expect(new Set(lines)).toEqual(new Set(["old"]));
});
