import type { LogFeed } from "../feed/log-feed.ts";
import { HEAD_BYTES, Heads } from "../feed/place.ts";
import type { Files } from "../follow/link.ts";
import { openIfThere } from "../follow/rotation.ts";
import { Blocks } from "./blocks.ts";
import { warmUp } from "./spans.ts";

/** One of a log's files. */
export interface Part {
  head: string;
  blocks: Blocks;
  /** A byte of its last line. */
  lastOffset: number;
  /** Ralph began it after a rotation, so another came before it. */
  isContinued: boolean;
}

/**
 * Opens the files of a log, oldest first, in two round trips. They are the ones that were listed in the watched
 * folder: no path comes from a request. `aim` is where reading will probably begin.
 */
export async function openParts(
  files: Files,
  log: LogFeed,
  aim: { head: string; offset: number } | null,
): Promise<Part[]> {
  const listed = log.isGone ? [] : [...log.listed.rotated, log.listed];
  const sizes = listed.map(({ size }, index) => (listed[index + 1] ? size : Math.max(size, log.lastOffset + 1)));
  const outcomes = await Promise.allSettled(listed.map(({ path }) => openIfThere(files, path)));
  const opened = outcomes.flatMap((outcome, index) => {
    const size = sizes[index] ?? 0;
    return outcome.status === "fulfilled" && outcome.value ? { size, blocks: new Blocks(outcome.value, size) } : [];
  });
  try {
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    const starts = Promise.all(opened.map(({ blocks }) => blocks.start(HEAD_BYTES)));
    const likely = opened.at(aim ? log.heads.all.indexOf(aim.head) - log.heads.all.length : -1);
    if (likely) warmUp(likely.blocks, aim?.offset ?? Math.max(0, likely.size - 1));
    const heads = new Heads();
    const firstLines = (await starts).map((bytes) => bytes.toString().split("\n", 1)[0] ?? "");
    return opened.map(({ size, blocks }, index) => {
      const firstLine = firstLines[index] ?? "";
      const isContinued = firstLine.startsWith('{"type":"ralph","repeated":true');
      return { head: heads.add(firstLine), blocks, lastOffset: Math.max(0, size - 1), isContinued };
    });
  } catch (error) {
    await Promise.all(opened.map(({ blocks }) => blocks.close()));
    throw error;
  }
}

/** -1 where the file is gone. Files that begin alike are counted, and the count changes as old ones are deleted. */
export function indexOfPart(parts: readonly Part[], head: string): number {
  const exact = parts.findIndex((part) => part.head === head);
  return exact >= 0 ? exact : parts.findLastIndex((part) => part.head.split("-")[0] === head.split("-")[0]);
}
