import type { CommandEntry } from "../command.ts";
import { COMMAND_GROUPS } from "../commands/index.ts";
import type { Output } from "../output/output.ts";
import { layOut, type Row, termWidth, wrap } from "./columns.ts";
import { commandLineOf, nameOf, namesOf, type Route } from "./route.ts";
import { type Flag, isGlobalFlag, type Parameter, type Signature, signatureOf } from "./signature.ts";

const ABOUT = "Runs a coding agent through a task list, and counts only the work that your checks confirm.";

const FIRST_STEPS: Row[] = [
  ["ralph demo", "See a whole run; it needs no account"],
  ["ralph init", "Set up this repository"],
  ["ralph run --detach --max-cost 20", "Leave the loop running"],
  ["ralph status", "See how far it has come"],
];

const WIDEST = 120;

interface Page {
  usage: string[];
  summary: string;
  sections: { title: string; rows: Row[] }[];
  examples: Row[];
}

export async function printHelp(route: Route, output: Output, env: NodeJS.ProcessEnv): Promise<void> {
  const width = Math.min(output.columns ?? (Number.parseInt(env.COLUMNS ?? "", 10) || 80), WIDEST);
  const { usage, summary, sections, examples } = await pageOf(route);
  const bold = (text: string): string => output.style("bold", text);
  const left = termWidth(
    sections.flatMap(({ rows }) => rows),
    width,
    0.38,
  );
  const block = (title: string, rows: Row[], termsWidth: number): string[] =>
    rows.length > 0
      ? [bold(`${title}:`), ...layOut(rows, termsWidth, width, (term) => output.style("cyan", term))]
      : [];
  const more = `For a command's own options: ${commandLineOf(route.path)} <command> --help`;
  const blocks = [
    usage.map((line, index) => `${index === 0 ? bold("Usage:") : "      "} ${line}`),
    wrap(summary, width),
    ...sections.map(({ title, rows }) => block(title, rows, left)),
    block("Examples", examples, termWidth(examples, width, 0.5)),
    route.children.length > 0 ? wrap(more, width) : [],
  ];
  output.line(blocks.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n"));
}

async function pageOf({ path, children, target }: Route): Promise<Page> {
  const { positionals, flags, examples } = await signatureOf(target);
  const shown = flags.filter(({ hidden }) => !hidden);
  const common = { title: "Options of every command", rows: shown.filter(isGlobalFlag).map(flagRow) };
  const entry = path.at(-1);
  if (!entry) {
    const groups = COMMAND_GROUPS.map(({ title, commands }) => ({ title, rows: commandRows(commands) }));
    return {
      usage: ["ralph <command> [options]"],
      summary: ABOUT,
      sections: [...groups, common],
      examples: FIRST_STEPS,
    };
  }
  const operands = target?.usage.slice(nameOf(target).length) ?? "";
  const [, ...otherNames] = namesOf(entry);
  const ofDefault = target && target !== entry ? ` of ${nameOf(target)}` : "";
  return {
    usage: [
      ...(children.length > 0 ? [`${commandLineOf(path)} <command> [options]`] : []),
      ...(target ? [`${commandLineOf(path)}${operands} [options]`] : []),
    ],
    summary: `${entry.summary}.${otherNames.length > 0 ? ` Also called ${otherNames.join(", ")}.` : ""}`,
    sections: [
      { title: "Commands", rows: commandRows(children) },
      { title: `Arguments${ofDefault}`, rows: positionals.filter(meaningOf).map((one) => [one.name, meaningOf(one)]) },
      { title: `Options${ofDefault}`, rows: shown.filter((flag) => !isGlobalFlag(flag)).map(flagRow) },
      common,
    ],
    examples: children.length > 0 ? await firstExamples(children) : examples,
  };
}

function commandRows(entries: readonly CommandEntry[]): Row[] {
  return entries
    .filter(({ hidden }) => !hidden)
    .map((entry) => {
      const remarks = [
        ...namesOf(entry)
          .slice(1)
          .map((name) => `also ${name}`),
        ...(entry.aliases?.includes("$0") ? ["the default"] : []),
      ];
      return [entry.usage, remarks.length > 0 ? `${entry.summary} (${remarks.join("; ")})` : entry.summary];
    });
}

function flagRow(flag: Flag): Row {
  const firstLong = flag.spellings.findIndex((spelling) => spelling.startsWith("--"));
  const names = flag.spellings.slice(0, firstLong + 1).join(", ");
  const others = flag.spellings.slice(firstLong + 1);
  const remarks = [
    ...(flag.takesValue && flag.default !== undefined ? [`default: ${flag.default}`] : []),
    ...(others.length > 0 ? [`also ${others.join(", ")}`] : []),
  ];
  return [
    `${firstLong === 0 ? "    " : ""}${names}${flag.takesValue ? " <value>" : ""}`,
    `${meaningOf(flag)}${remarks.length > 0 ? ` (${remarks.join("; ")})` : ""}`,
  ];
}

function meaningOf({ description, choices }: Parameter): string {
  return [description, choices.join(", ")].filter(Boolean).join(": ");
}

/** One for each command below. */
async function firstExamples(entries: readonly CommandEntry[]): Promise<Signature["examples"]> {
  const examples = entries
    .filter(({ hidden }) => !hidden)
    .map(async (entry) =>
      "load" in entry ? (await signatureOf(entry)).examples.slice(0, 1) : firstExamples(entry.subcommands),
    );
  return (await Promise.all(examples)).flat();
}
