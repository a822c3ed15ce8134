// The last lines that mean something to Ralph, and how they outlast a turn that the agent did not mean to take.
import type { EarlierEnding } from "@ralph/agents/events";
import type { Config } from "@ralph/core/config/schema";

export type MarkerTest = (line: string) => boolean;

const bare = (line: string): string => line.replace(/<\/?promise>|[*`]/g, "").trim();

/** Generous, since it only decides which line comes last. What a marker means is for its reader to say. */
export function markersOf({ loop, gates }: Config): MarkerTest {
  const words = [loop.completion_promise, gates.review.required_token, "BLOCK"].map((word) => bare(word).toLowerCase());
  return (line) => words.includes(bare(line).toLowerCase()) || /^_*(?:BLOCKED|JUDGE_SIGNAL)_* ?:/.test(bare(line));
}

function splitLastLine(text: string): [rest: string, last: string] {
  const lines = text.trimEnd().split("\n");
  const last = lines.pop() ?? "";
  return [lines.join("\n").trimEnd(), last];
}

export const endsOnMarker = (text: string, isMarker: MarkerTest): boolean => isMarker(splitLastLine(text)[1]);

/** Every message on which the agent tried to stop, as one text. The latest marker is its last line. */
export function joinEndings(earlier: readonly EarlierEnding[], finalText: string, isMarker: MarkerTest): string {
  const texts = earlier
    .filter(({ text, certain }) => certain || endsOnMarker(text, isMarker) || /^\W*COMMIT:/m.test(text))
    .map(({ text }) => text);
  if (texts.at(-1) !== finalText) texts.push(finalText);
  const at = texts.findLastIndex((text) => endsOnMarker(text, isMarker));
  if (at >= 0 && at < texts.length - 1) {
    const [rest, marker] = splitLastLine(texts[at] ?? "");
    texts[at] = rest;
    texts.push(marker);
  }
  return texts.filter(Boolean).join("\n\n");
}
