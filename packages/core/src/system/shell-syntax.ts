import { type Command, parse, type SyntaxNode } from "unbash";

/** The program and its arguments, without quotes. */
export const wordsOf = ({ name, args }: Command): string[] =>
  name ? [name.value, ...args.map((arg) => (arg.type === "Word" ? arg.value : arg.text))] : [];

/** The nodes directly inside one. Some are behind getters, which `Object.values` misses. */
export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const fields: unknown[] = [...Object.values(node), "parts" in node && node.parts, "script" in node && node.script];
  return [...new Set(fields.flat())].filter(
    (field): field is SyntaxNode => typeof field === "object" && field !== null,
  );
}

export interface SimpleCommand {
  words: string[];
  /** Another command reads what it prints. */
  isRead: boolean;
}

/** Every simple command of a script, wherever it stands. */
export function commandsIn(script: string): SimpleCommand[] {
  function visit(node: SyntaxNode, isRead: boolean): SimpleCommand[] {
    const own = node.type === "Command" && node.name ? [{ words: wordsOf(node), isRead }] : [];
    const isPiped = (child: SyntaxNode): boolean => node.type === "Pipeline" && child !== decidingStage(node);
    const isSubstituted = node.type === "CommandExpansion" || node.type === "ProcessSubstitution";
    return [...own, ...childrenOf(node).flatMap((child) => visit(child, isRead || isSubstituted || isPiped(child)))];
  }
  return visit(parse(script), false);
}

/** These pass on what they read, and succeed whatever it says. */
const PASSES_ON = /^(?:tail|head|tee|cat|sed|sort|uniq|cut|tr|less|more|column|fold|nl|ts|xcpretty)$/;
const SEARCHES = /^(?:[ef]?grep|rg)$/;

/** The stage whose status is the pipeline's verdict: the last that does more than trim the output for a reader. */
export function decidingStage({ commands }: Extract<SyntaxNode, { type: "Pipeline" }>): SyntaxNode | undefined {
  return commands.findLast((stage, index) => {
    const [program = "", ...args] = stage.type === "Command" ? wordsOf(stage) : [];
    const dropsNoise = args.some((arg) => /^-[^-q]*v[^q]*$/.test(arg));
    return !PASSES_ON.test(program) && !(SEARCHES.test(program) && (index < commands.length - 1 || dropsNoise));
  });
}
