import { RalphError } from "@ralph/core/errors";
import { hasCode, messageOf, remedyFor, unlessMissing } from "@ralph/core/system/errno";
import { plainText } from "@ralph/core/system/text";
import { createContext } from "./context.ts";
import { type ColorMode, createOutput, type Output } from "./output/output.ts";
import { findRoute, ownWords } from "./usage/route.ts";
import { VERSION } from "./version.ts";

/** Runs the command that `args` name, and gives the exit status. This is the only place that prints errors. */
export async function runCli(args: string[]): Promise<number> {
  const words = ownWords(args);
  // A first guess, for what happens before the arguments are parsed.
  let verbose = words.includes("--verbose") || words.includes("-v");
  let colorMode = (/(?:^| )--color[= ](always|never)/.exec(words.join(" "))?.[1] ?? "auto") as ColorMode;
  const output = createOutput(() => colorMode);
  outliveReaders();
  process.on("uncaughtException", (error) => {
    report(error, output, verbose);
    // A loop's watchdog ends what is still running.
    process.exit(1);
  });

  async function dispatch(): Promise<number> {
    if (args[0] === "__complete") {
      await (await import("./completion/complete.ts")).printCompletions(args.slice(2), createContext(output));
      return 0;
    }
    const asked = findRoute(words);
    const saysHelp = asked.children.length > 0 && asked.rest[0] === "help";
    if (args.length === 0 || saysHelp || words.includes("--help") || words.includes("-h")) {
      const route = saysHelp ? findRoute(words.toSpliced(words.indexOf("help"), 1)) : asked;
      const isUnknown = route.path.length === 0 && /^[^-]/.test(route.rest[0] ?? "") && route.rest[0] !== "help";
      if (isUnknown) throw await (await import("./usage/mistakes.ts")).explainMistake(route, "Name a command.");
      await (await import("./usage/help.ts")).printHelp(route, output, process.env);
      return 0;
    }
    if (words.includes("--version")) {
      output.line(VERSION);
      return 0;
    }
    if (!unlessMissing(() => process.cwd())) {
      throw new RalphError("The current folder no longer exists.", {
        hint: 'Go to one that does. If it was made again: cd "$PWD"',
      });
    }
    const parsed = await (await import("./usage/parse.ts")).parseCommandLine(args, asked);
    if ("mistake" in parsed) throw await (await import("./usage/mistakes.ts")).explainMistake(asked, parsed.mistake);
    colorMode = [parsed.args.color ?? "auto"].flat().at(-1) as ColorMode;
    verbose = parsed.args.verbose === true;
    return (await parsed.command.run(parsed.args, createContext(output))) ?? 0;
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
