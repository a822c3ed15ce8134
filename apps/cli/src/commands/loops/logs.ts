import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { RalphError } from "@ralph/core/errors";
import { followEvents, type ProjectEvent } from "@ralph/core/events/log";
import { readEventsFiles } from "@ralph/core/events/read";
import { runningLoops } from "@ralph/core/loops/registry";
import type { ResolvedLoop } from "@ralph/core/loops/resolve";
import { currentAgentLog, eventsFilesOf } from "@ralph/core/loops/trail";
import { unlessMissing } from "@ralph/core/system/errno";
import { readBytes } from "@ralph/core/system/files";
import { createLineSplitter } from "@ralph/core/system/lines";
import { oneLine, plainText } from "@ralph/core/system/text";
import { defineCommand } from "../../command.ts";
import { formatTime, showPath } from "../../output/layout.ts";
import type { Output } from "../../output/output.ts";
import { findLoop, nameOf, withLoopTarget } from "../../project/loop-target.ts";
import { warnOf } from "../../project/scope.ts";
import { wantsJson, withJsonFlags } from "../../usage/flags.ts";
import { eventJson } from "../../views/event.ts";

const POLL_MS = 200;
const CHUNK_BYTES = 1024 * 1024;

export const command = defineCommand({
  options: (parser) =>
    withLoopTarget(withJsonFlags(parser))
      .option("follow", { alias: "f", type: "boolean", describe: "Keep printing until the loop ends" })
      .option("raw", { type: "boolean", describe: "Show the running agent's own output instead" })
      .conflicts("raw", ["json", "format"]),
  examples: [
    ["$0 loops logs -f", "Follow this project's loop"],
    ["$0 loops logs loop-17723 --raw -f", "Follow an agent's output, iteration after iteration"],
  ],

  async run(args, context) {
    const { output } = context;
    const loop = await findLoop(args, context);
    if (!args.follow && !args.raw) {
      const files = eventsFilesOf(loop).map((path) => ({ path, name: basename(path), loopId: loop.id }));
      const { events, problems } = readEventsFiles(files, {});
      warnOf(context, problems);
      if (wantsJson(args)) return output.json(events.map((event) => eventJson(event, loop.project)));
      const lines = events.map((event) => eventLine(output, event));
      return output.line(lines.join("\n") || `Loop ${nameOf(loop)} has no events.`);
    }

    const printNew = args.raw ? agentLogPrinter(output, loop) : eventPrinter(output, loop, wantsJson(args));
    const isRunning = (): boolean => runningLoops(loop.project).some(({ id }) => id === loop.id);
    while (args.follow && isRunning() && process.stdout.writable) {
      printNew();
      await sleep(POLL_MS);
    }
    printNew();
  },
});

function eventLine(output: Output, { ts, topic, payload }: ProjectEvent): string {
  const text = plainText(payload).trim().replace(/\n/g, "\n    ");
  const time = output.style("dim", `[${formatTime(ts, Date.now())}]`);
  return `${time} ${output.style("cyan", oneLine(topic))}  ${text}`.trimEnd();
}

/** As JSON, a followed log is one object a line: an array would have no end. */
function eventPrinter(output: Output, loop: ResolvedLoop, asJson: boolean): () => void {
  const followers = eventsFilesOf(loop).map((path) => followEvents(path));
  return () => {
    for (const event of followers.flatMap((follower) => follower.read())) {
      output.line(asJson ? JSON.stringify(eventJson(event, loop.project)) : eventLine(output, event));
    }
  };
}

function agentLogPrinter(output: Output, loop: ResolvedLoop): () => void {
  if (loop.status !== "running") {
    throw new RalphError(`Loop ${nameOf(loop)} has no running agent.`, { hint: "Earlier output is in .ralph/logs/." });
  }
  const lines = createLineSplitter(CHUNK_BYTES, (line) => output.line(plainText(line)));
  let log: { path: string; offset: number } | undefined;
  function drain(): void {
    while (log) {
      const { path, offset } = log;
      const chunk = unlessMissing(() => readBytes(path, offset, CHUNK_BYTES));
      if (!chunk?.length) return;
      log.offset += chunk.length;
      lines.push(chunk);
    }
  }
  return () => {
    const path = currentAgentLog(loop);
    drain();
    if (!path || path === log?.path) return;
    lines.end();
    output.line(output.style("bold", `==> ${showPath(path)}`));
    log = { path, offset: 0 };
    drain();
  };
}
