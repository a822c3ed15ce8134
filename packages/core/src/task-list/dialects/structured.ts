import { plainKey } from "../../source-text/keys.ts";
import type { SourceNode } from "../../source-text/tree.ts";
import type { Dialect } from "../dialect.ts";
import { formatOf } from "../problems.ts";
import { structuredEditor } from "../structured/edit.ts";
import { fieldOf, readStructured, wordsOf } from "../structured/read.ts";

const ABOUT_THE_WHOLE =
  /^(?:project|name|title|goals?|description|overview|summary|context|introduction|assumptions|constraints|notes)$/;

/** What the fields at the top say of the work as a whole. */
export function fieldsAbout(root: SourceNode | null, text: string): string {
  const entries = [root, fieldOf(root, "metadata")?.value].flatMap((node) =>
    node?.kind === "map" ? node.entries : [],
  );
  return entries
    .filter(({ key }) => ABOUT_THE_WHOLE.test(plainKey(key)))
    .map(({ key, value }) => [
      key,
      (value.kind === "list" ? value.items : [value]).map((node) => wordsOf(node, text)).join("; "),
    ])
    .flatMap(([key, words]) => (words ? `${key}: ${words}` : []))
    .join("\n");
}

const WORDS = {
  json: {
    howToTick: 'set its `"passes"` to true, or its `"status"` to "done" where it has only that',
    howToWrite: "A task is an object in the list's array, with an id of its own. The file must stay valid JSON.",
  },
  yaml: {
    howToTick: "set its `completed` to true, or its `status` to done where it has only that",
    howToWrite:
      "A task is an item of the list's sequence, with an id of its own. Quote any text that holds `: ` or starts with a sign.",
  },
};

export function structuredDialect(format: "json" | "yaml"): Dialect {
  return {
    format,
    recognises: ({ file }) => formatOf(file) === format,
    read({ file, text }) {
      const { items, branch } = readStructured(file, text, { format });
      return { tasks: items.map(({ task }) => task), branch };
    },
    editor: ({ file, text }) =>
      structuredEditor(text, (now) => readStructured(file, now, { format }), format === "json"),
    introduction: ({ file, text }) => fieldsAbout(readStructured(file, text, { format }).root, text),
    ...WORDS[format],
  };
}
