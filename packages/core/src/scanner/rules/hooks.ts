import { parseJsonTree } from "../../source-text/json.ts";
import { lineAt } from "../../source-text/splice.ts";
import type { Entry, SourceNode } from "../../source-text/tree.ts";
import type { Kind } from "./rule.ts";

const FOREIGN_HOOK = {
  name: "hook",
  idPrefix: "hook",
  title: "Claude Code hook that is not Ralph's",
  remedy: "Check that it never waits for a person: it also runs inside the loop.",
};
export const GLOBAL_HOOK: Kind = { ...FOREIGN_HOOK, category: "global_hook" };
export const PROJECT_HOOK: Kind = { ...FOREIGN_HOOK, category: "project_hook" };

type MaybeNode = SourceNode | null | undefined;

const entriesOf = (node: MaybeNode): Entry[] => (node?.kind === "map" ? node.entries : []);
const itemsOf = (node: MaybeNode): SourceNode[] | undefined => (node?.kind === "list" ? node.items : undefined);
const valueAt = (node: MaybeNode, name: string): SourceNode | undefined =>
  entriesOf(node).find(({ key }) => key === name)?.value;

/** The hooks in Claude Code's settings that are not Ralph's. Throws where the text is not JSON. */
export function foreignHooks(text: string, file: string, home: string): { line: number; value: string }[] {
  return entriesOf(valueAt(parseJsonTree(file, text), "hooks")).flatMap(({ key: event, value: entries }) =>
    (itemsOf(entries) ?? [])
      // An entry is a matcher with several hooks, each of which is judged alone.
      .flatMap((entry) => itemsOf(valueAt(entry, "hooks")) ?? [entry])
      .flatMap((hook) => ["command", "url", "prompt"].map((key) => valueAt(hook, key)))
      .filter((action) => action?.kind === "scalar")
      // The user may be called Ralph.
      .filter((action) => !/ralph/i.test(action.text.replaceAll(home, "")))
      .map((action) => ({ line: lineAt(text, action.start), value: `${event}: ${action.text}` })),
  );
}
