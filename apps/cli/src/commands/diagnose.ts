import { count } from "@ralph/core/system/text";
import { type Diagnosis, diagnose, RunControl } from "@ralph/loop";
import { defineCommand } from "../command.ts";
import { hanging } from "../output/hanging.ts";
import type { Output, Style } from "../output/output.ts";
import { projectConfig } from "../project/config.ts";
import { namedList, withListFlags } from "../project/ledger.ts";
import { obeySignals } from "../run/signals.ts";
import { wantsJson, withJsonFlags } from "../usage/flags.ts";

const LOOKS: Record<Diagnosis["level"], [mark: string, style: Style]> = {
  ok: ["✓", "green"],
  fixed: ["✓", "green"],
  warning: ["!", "yellow"],
  error: ["✗", "red"],
};
const AREA_WIDTH = 11;

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(withListFlags(parser))
      .option("test-gates", { type: "boolean", describe: "Run the gates too" })
      .option("sandbox", { type: "boolean", describe: "Try the sandbox, though the config has it off" })
      .option("fix", { type: "boolean", describe: "Fix what can be fixed with no loss" }),
  examples: [["$0 diagnose --test-gates", "Check everything before leaving for the night"]],

  async run(args, context) {
    const { output, home, env, ralphArgv } = context;
    const workspace = context.workspace();
    const control = new RunControl();
    obeySignals(control);
    const checks = await diagnose({
      ...{ workspace, home, env, ralphArgv, signal: control.signal },
      readConfig: () => projectConfig(context, args, { sandbox: { enabled: args.sandbox } }),
      listFile: namedList(context, args),
      testGates: args.testGates === true,
      fix: args.fix === true,
    });
    if (control.stopReason) return 130;
    const having = (level: Diagnosis["level"]): number => checks.filter((check) => check.level === level).length;
    const [errors, warnings, fixed] = [having("error"), having("warning"), having("fixed")];
    if (wantsJson(args)) output.json({ ok: errors === 0, errors, warnings, fixed, checks });
    else {
      for (const [index, check] of checks.entries()) printCheck(output, check, check.area !== checks[index - 1]?.area);
      const totals = [
        errors && count(errors, "error"),
        warnings && count(warnings, "warning"),
        fixed && `${fixed} fixed`,
      ];
      output.line(`\n${output.style("bold", `${totals.filter(Boolean).join(", ") || "No problem found"}.`)}`);
    }
    return errors > 0 ? 1 : 0;
  },
});

function printCheck(output: Output, { area, level, message, hint }: Diagnosis, isFirst: boolean): void {
  const [mark, style] = LOOKS[level];
  const label = output.style("bold", (isFirst ? area : "").padEnd(AREA_WIDTH));
  output.line(
    `${label}${output.style(style, mark)} ${hanging(output, AREA_WIDTH + 2, level === "fixed" ? `Fixed: ${message}` : message)}`,
  );
  if (hint)
    output.line(`${" ".repeat(AREA_WIDTH + 2)}${output.style("dim", `↳ ${hanging(output, AREA_WIDTH + 4, hint)}`)}`);
}
