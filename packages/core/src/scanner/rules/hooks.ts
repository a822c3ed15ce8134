import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import { lineAt, parseUserJson } from "../../system/json-file.ts";
import type { Kind } from "./rule.ts";

const FOREIGN_HOOK = {
  name: "hook",
  idPrefix: "hook",
  title: "Claude Code hook that is not Ralph's",
  remedy: "Check that it never waits for a person: it also runs inside the loop.",
};
export const GLOBAL_HOOK: Kind = { ...FOREIGN_HOOK, category: "global_hook" };
export const PROJECT_HOOK: Kind = { ...FOREIGN_HOOK, category: "project_hook" };

const itemsOf = (node: Node | undefined): Node[] => (node?.type === "array" ? (node.children ?? []) : []);

/** The hooks in Claude Code's settings that are not Ralph's. Throws where the text is not JSON. */
export function foreignHooks(text: string, file: string, home: string): { line: number; value: string }[] {
  if (!text.trim()) return [];
  parseUserJson(text, file);
  const settings = parseTree(text, [], { allowTrailingComma: true });
  const events = (settings && findNodeAtLocation(settings, ["hooks"])?.children) ?? [];
  return events.flatMap(({ children: [event, entries] = [] }) =>
    itemsOf(entries)
      // An entry is a matcher with several hooks, each of which is judged alone.
      .flatMap((entry) => findNodeAtLocation(entry, ["hooks"])?.children ?? [entry])
      .flatMap((hook) => ["command", "url", "prompt"].flatMap((key) => findNodeAtLocation(hook, [key]) ?? []))
      // The user may be called Ralph.
      .filter((action) => !/ralph/i.test(String(action.value).replaceAll(home, "")))
      .map((action) => ({ line: lineAt(text, action.offset), value: `${event?.value}: ${action.value}` })),
  );
}
