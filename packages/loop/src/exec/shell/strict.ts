// `set -e -o pipefail` would break sound checks, such as one that counts what grep finds, or that expects
// a program to print its usage and fail. So only the lines and stages that are meant as a verdict are held to it.

import { childrenOf, decidingStage, wordsOf } from "@ralph/core/system/shell-syntax";
import { type Pipeline, parse, type Statement, type SyntaxNode } from "unbash";

type Insertion = [position: number, text: string];

/** The status of a program whose reader has had enough, as `head` soon has. */
const BROKEN_PIPE = 141;

/** The end of a line such as `[ -f .env ] && . ./.env` or `grep -q TODO src && exit 1`, which is a condition. */
const IS_CONSEQUENCE = /^(?:exit|return|break|continue|source|\.|export|set|)$/;

/** The same script, in which a line that fails, or a command that fails before a mere filter, fails the whole. */
export function strictScript(script: string): string {
  const tree = parse(script);
  if (tree.errors?.length || /^\s*set \+\w*e/m.test(script)) return script;
  const textOf = ({ pos, end }: SyntaxNode): string => script.slice(pos, end);

  function inList(statements: readonly Statement[]): Insertion[] {
    return statements.flatMap((statement, index) => {
      const { command, background } = statement;
      const next = statements[index + 1];
      const endsLine = /^[ \t;]*(?:#.*)?\n/.test(script.slice(command.end));
      const statusIsRead = next !== undefined && /\$\?|\bPIPESTATUS\b/.test(textOf(next));
      if (background || statusIsRead) return [];
      const mustPass = endsLine && isVerdict(command);
      return [...inNode(command), ...(mustPass ? [[command.end, " || exit"] satisfies Insertion] : [])];
    });
  }

  function inNode(node: SyntaxNode): Insertion[] {
    if (node.type === "Pipeline") return inPipeline(node);
    if (node.type === "CompoundList") return inList(node.commands);
    // An exit inside one of these would skip the alternative that follows.
    if (node.type === "AndOr")
      return node.commands.flatMap((part) => (part.type === "Pipeline" ? inPipeline(part) : []));
    if (node.type === "Command" || node.type === "Function" || node.type === "Word") return [];
    return childrenOf(node).flatMap((child) => ("clause" in node && child === node.clause ? [] : inNode(child)));
  }

  return inList(tree.commands)
    .map((insertion, order) => ({ insertion, order }))
    .sort((a, b) => b.insertion[0] - a.insertion[0] || b.order - a.order)
    .reduce((text, { insertion: [at, added] }) => text.slice(0, at) + added + text.slice(at), script);
}

/** An assignment's status is that of whatever it counted, and a block's lines answer for themselves. */
function isVerdict(node: Statement["command"]): boolean {
  if (node.type === "Command") return node.name !== undefined && node.name.value !== "let";
  if (node.type === "AndOr") {
    const last = node.commands.at(-1);
    if (node.operators.includes("||") || !last) return true;
    return last.type === "Command" ? !IS_CONSEQUENCE.test(wordsOf(last)[0] ?? "") : last.type !== "BraceGroup";
  }
  return node.type === "Pipeline" || node.type === "TestCommand" || node.type === "Subshell";
}

function inPipeline(pipeline: Pipeline): Insertion[] {
  const { commands, prefixes, pos, end } = pipeline;
  const stage = decidingStage(pipeline);
  const index = (commands as (SyntaxNode | undefined)[]).indexOf(stage);
  if (index < 0 || index === commands.length - 1 || prefixes.some(({ type }) => type === "Negation")) return [];
  const status = `\${PIPESTATUS[${index}]}`;
  return [
    [pos, "{ "],
    [end, ` && (exit $((${status} == ${BROKEN_PIPE} ? 0 : ${status}))); }`],
  ];
}
