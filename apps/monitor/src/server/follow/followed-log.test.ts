import { setImmediate as turn } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { FollowedLog } from "./followed-log.ts";
import { listLogs } from "./listing.ts";

const NAME = "a.jsonl";

/** A folder with a writer that gets on between any two steps of a reader, over a link that misbehaves. */
function createRace(lines: string[], random: () => number) {
  const folder = new Map([[NAME, { bytes: Buffer.from("first\n") }]]);
  let unwritten = Buffer.from(lines.map((line) => `${line}\n`).join(""));
  const race = { isCalm: true, isWritten: () => unwritten.length === 0, write, files: { list, open } };
  const chance = (share: number) => !race.isCalm && random() < share;

  function write() {
    const file = folder.get(NAME);
    const toLineEnd = random() < 0.5;
    const size = toLineEnd ? unwritten.indexOf("\n") + 1 : Math.ceil(random() * 150_000);
    if (race.isWritten()) return;
    file.bytes = Buffer.concat([file.bytes, unwritten.subarray(0, size)]);
    unwritten = unwritten.subarray(size);
    if (!toLineEnd || random() > 0.3) return;
    for (let age = folder.size - 1; age > 0; age--) folder.set(`${NAME}.${age + 1}`, folder.get(`${NAME}.${age}`));
    folder.set(`${NAME}.1`, file).set(NAME, { bytes: Buffer.alloc(0) });
  }

  async function travel() {
    while (chance(0.4)) await turn();
    if (chance(0.3)) write();
    if (chance(0.03)) throw new Error("cut");
  }

  async function list() {
    await travel();
    return [...folder].map(([name, { bytes }]) => ({ name, isFolder: false, size: bytes.length, modifiedMs: 0 }));
  }

  async function open(path: string) {
    await travel();
    const file = folder.get(path.slice("/logs/".length));
    async function read(buffer: Buffer, length: number, position: number) {
      await travel();
      const most = chance(0.15) ? Math.ceil(random() ** 4 * length) : length;
      return file.bytes.subarray(position, position + most).copy(buffer);
    }
    return { read, close() {} };
  }
  return race;
}

test("a writer races the reader, through short reads, delay, rotation and cuts, and each line comes once", async () => {
  const sizes = fc.array(fc.oneof(fc.nat(200), fc.nat(40_000)), { minLength: 10, maxLength: 40 });
  const property = fc.asyncProperty(sizes, fc.infiniteStream(fc.noBias(fc.nat(9999))), async (lengths, numbers) => {
    const written = lengths.map((length, index) => `${index}é `.repeat(length + 1));
    const race = createRace(written, () => (numbers.next().value + 0.5) / 10_000);
    const [read, restarts] = [[], []];
    const sink = {
      pace: () => undefined,
      arriving() {},
      restarted: (cause) => restarts.push(cause),
      line: (text) => read.push(text),
    };
    const link = { files: race.files, ended: new AbortController().signal };
    const [listed] = (await listLogs(race.files, ["/logs"])).logs;
    const log = new FollowedLog(listed, { openSink: () => sink, isFollowed: () => false, disregard() {} });
    log.keepsOpen = true;
    await log.refresh(link, false);

    for (race.isCalm = false; !race.isWritten(); race.write()) {
      log.ring(link);
      await log.refresh(link, false);
    }
    race.isCalm = true;
    await log.refresh(link, false);

    const outline = (lines) => lines.map((line) => `${line.slice(0, 4)} ${line.length}`);
    expect(outline(read)).toEqual(outline(["first", ...written]));
    expect(restarts).not.toContain("truncated");
  });
  await fc.assert(property, { seed: 18, numRuns: 150, endOnFailure: true });
});
