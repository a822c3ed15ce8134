import { parse, type SyntaxNode } from "unbash";
import { childrenOf, wordsOf } from "../../system/shell-syntax.ts";
import type { Folder } from "./folder.ts";

/** One simple command of a script. */
export interface Step {
  words: string[];
  /** The `NAME=value` before it. */
  variables: string[];
  /** Null after a `cd` to a folder that the project does not have. */
  folder: Folder | null;
  /** Its failure does not fail the script, as before `|| true`. */
  isIgnored: boolean;
}

const FORGIVES = /^(?:true|:|echo\b.*|exit 0)$/;

/** The commands of a shell script that starts in `start`. */
export function stepsIn(script: string, start: Folder): Step[] {
  let folder: Folder | null = start;
  function visit(node: SyntaxNode, isIgnored: boolean): Step[] {
    if (node.type === "Command") {
      const words = wordsOf(node);
      const variables = node.prefix.flatMap((each) =>
        each.type === "Assignment" ? `${each.name}=${"value" in each.value ? each.value.value : ""}` : [],
      );
      if (!/^(?:cd|pushd|popd)$/.test(words[0] ?? ""))
        return words.length > 0 ? [{ words, variables, folder, isIgnored }] : [];
      folder = destination(words.slice(1).find((word) => word !== "--") ?? "-", folder, start);
      return [];
    }
    const last = node.type === "AndOr" && node.operators.at(-1) === "||" ? node.commands.at(-1) : undefined;
    const forgives = last?.type === "Command" && FORGIVES.test(wordsOf(last).join(" "));
    const before = folder;
    const steps = childrenOf(node).flatMap((child) => visit(child, isIgnored || forgives));
    if (node.type === "Subshell") folder = before;
    return steps;
  }
  return visit(parse(script), false);
}

function destination(target: string, from: Folder | null, start: Folder): Folder | null {
  // A computed folder is nearly always the script's own project, as in "$ROOT/web".
  if (/^[$`-]/.test(target)) return start.at(target.replace(/^(?:.*[)}`]|\$\w+|-)(?:\/\.\.)*\/?/, "")) ?? start;
  // Notes list `cd api` and `cd web` one below the other, each from the top.
  return from?.at(target) ?? start.at(target);
}
