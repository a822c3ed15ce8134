import { RalphError } from "@ralph/core/errors";
import { hasCode, messageOf, remedyFor, unlessMissing } from "@ralph/core/system/errno";
import { plainText } from "@ralph/core/system/text";
import { createContext } from "./context.ts";
import { type ColorMode, createOutput, type Output } from "./output/output.ts";
import { VERSION } from "./version.ts";

/** Runs the command that `words` name, and gives the exit status. This is the only place that prints errors. */
export async function runCli(words: string[]): Promise<number> {
  let verbose = false;
  let colorMode: ColorMode = "auto";
  const output = createOutput(() => colorMode);
  outliveReaders();
  process.on("uncaughtException", (error) => {
    report(error, output, verbose);
    // A loop's watchdog ends what is still running.
    process.exit(1);
  });

  async function dispatch(): Promise<number> {
    if (words[0] === "__complete") {
      await (await import("./completion/complete.ts")).printCompletions(words.slice(2), createContext(output));
      return 0;
    }
    // yargs reads the current folder as it loads, and the help needs none.
    const isFolderGone = !unlessMissing(() => process.cwd());
    if (isFolderGone) process.chdir("/");
    const { parseCommandLine, strayWord } = await import("./usage/parse.ts");
    const line = await parseCommandLine(words);
    const { path, args, command, mistake } = line;
    colorMode = [args.color ?? "auto"].flat().at(-1) as ColorMode;
    verbose = args.verbose === true;

    const isUnknown = path.length === 0 && strayWord(line) !== undefined;
    if (words.length === 0 || (args.help && !isUnknown)) {
      const columns = output.columns ?? (Number.parseInt(process.env.COLUMNS ?? "", 10) || 80);
      output.line(await (await import("./usage/help.ts")).helpFor(path, columns));
      return 0;
    }
    if (args.version) {
      output.line(VERSION);
      return 0;
    }
    if (!command || mistake) throw (await import("./usage/mistakes.ts")).explainMistake(line, words);
    if (isFolderGone) {
      throw new RalphError("The current folder no longer exists.", {
        hint: 'Go to one that does. If it was made again: cd "$PWD"',
      });
    }
    const context = createContext(output);
    try {
      return (await command.run(args, context)) ?? 0;
    } finally {
      if (path.at(-1)?.restates) (await import("./project/restate.ts")).restateVisited(context);
    }
  }

  return dispatch().catch((error: unknown) => {
    report(error, output, verbose);
    return 1;
  });
}

/**
 * A reader that has seen enough, or a closed terminal, is no fault of ours, and no reason to cut a loop short.
 * Commands that only follow something end once standard output is not `writable`.
 */
function outliveReaders(): void {
  let isOutputLost = false;
  process.on("exit", () => {
    if (isOutputLost) process.exitCode ||= 1;
  });
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error) => {
      // Nor must a log on a full disk end a loop before it has tidied up; but lost output is no success.
      if (hasCode(error, "ENOSPC", "EDQUOT")) {
        isOutputLost = true;
        return;
      }
      if (!hasCode(error, "EPIPE", "ECONNRESET", "ENOTCONN", "EIO")) throw error;
      // Node revives these two streams after each error.
      Object.defineProperty(stream, "writable", { value: false });
    });
  }
}

function report(error: unknown, output: Output, verbose: boolean): void {
  output.error(messageOf(error), remedyFor(error) ?? (verbose ? undefined : "Add --verbose to see where it happened."));
  if (verbose && error instanceof Error) process.stderr.write(`${plainText(error.stack ?? "")}\n`);
}
