import { diffRange } from "@ralph/core/loops/work";
import { git, splitNul } from "@ralph/core/system/git";
import { plainText } from "@ralph/core/system/text";
import { defineCommand } from "../../command.ts";
import type { Output } from "../../output/output.ts";
import { findLoop, nameOf, withLoopTarget } from "../../project/loop-target.ts";
import { wantsJson, withJsonFlags } from "../../usage/flags.ts";

export const command = defineCommand({
  options: (parser) =>
    withLoopTarget(withJsonFlags(parser)).option("stat", {
      type: "boolean",
      describe: "Only the files and how much each changed",
    }),
  examples: [["$0 loops diff loop-17723 --stat", "The files that it changed, committed or not"]],

  async run(args, context) {
    const { output } = context;
    const loop = await findLoop(args, context);
    const range = await diffRange(loop);
    const diff = (...flags: string[]): Promise<string> =>
      git(loop.project, ["-c", "core.quotePath=false", "diff", "--no-color", "--no-ext-diff", ...flags, range, "--"]);

    if (wantsJson(args)) {
      const files = splitNul(await diff("--numstat", "--no-renames", "-z")).map(fileJson);
      return output.json({ id: loop.id, project: loop.project, files, patch: args.stat ? undefined : await diff() });
    }
    const text = await (args.stat ? diff(`--stat=${output.columns ?? 120}`) : diff());
    if (!text) return output.warn(`Loop ${nameOf(loop)} has changed nothing.`);
    // A piped patch stays exact, so that it can be applied.
    if (output.columns === null) return output.line(text);
    for (const line of text.split("\n")) output.line(paint(output, line));
  },
});

/** Git gives "-" for the counts of a binary file. */
function fileJson(numstat: string): object {
  const [added, removed, ...path] = numstat.split("\t");
  const amount = (text: string | undefined): number | null => (text === "-" ? null : Number(text));
  return { path: path.join("\t"), added: amount(added), removed: amount(removed) };
}

function paint(output: Output, line: string): string {
  if (/^(diff |\+\+\+ |--- )/.test(line)) return output.style("bold", line);
  const style = ({ "+": "green", "-": "red", "@": "cyan" } as const)[line.charAt(0)];
  return style ? output.style(style, line) : plainText(line);
}
