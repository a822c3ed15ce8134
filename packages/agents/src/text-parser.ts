import type { StreamParser } from "./events.ts";
import { crashOf } from "./failures/classify.ts";
import { TextTail } from "./text-tail.ts";

/** For an agent with no structured output: all of it is prose, so only the exit code can tell of a failure. */
export function createTextParser(): StreamParser {
  const tail = new TextTail();
  const push: StreamParser["push"] = (line) => {
    const text = line.endsWith("\r") ? line.slice(0, -1) : line;
    tail.append(`${text}\n`);
    return [{ type: "text", text }];
  };
  return {
    push,
    pushRecord: (record) => push(JSON.stringify(record) ?? ""),
    flush: () => [],
    isFinished: () => false,
    hasBackgroundWork: () => false,
    awaitsSubAgent: () => false,
    fatalFailure: () => null,
    earlierEndings: () => [],
    spendingQuery: () => null,
    outcome: (exit) => ({
      finalText: tail.read().trimEnd(),
      costUsd: null,
      tokens: null,
      failure: exit.code === 0 || exit.endedByRalph ? null : crashOf(exit),
    }),
  };
}
