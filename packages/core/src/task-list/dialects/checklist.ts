import type { Dialect } from "../dialect.ts";
import { markdownEditor } from "../markdown/edit.ts";
import { proseAround } from "../markdown/prose.ts";
import type { Flavour } from "../markdown/read.ts";
import { PLAIN, readMarkdown } from "../markdown/read.ts";

/** A dialect in which each top-level checkbox is a task. */
export function checkboxDialect(recognises: Dialect["recognises"], flavour: Flavour): Dialect {
  return {
    format: "markdown",
    recognises,
    read({ file, text }) {
      const { items, branch } = readMarkdown(file, text, flavour);
      return { tasks: items.map(({ task }) => task), branch };
    },
    editor: ({ file, text }) => markdownEditor(text, readMarkdown(file, text, flavour), flavour),
    introduction({ file, text }, task) {
      const { lines, items } = readMarkdown(file, text, flavour);
      return proseAround(text, lines, items, task);
    },
    howToTick: "change its box to `[x]`, and so any boxes below it that you have done",
    howToWrite:
      "A task is a checkbox item in the task section, and the bullets indented below it are its details. Its id is its position, from 1, so put no number in a title unless the others have one.",
  };
}

export const checklist: Dialect = checkboxDialect(() => true, PLAIN);

/** OpenSpec counts every box, however deep. */
export const openSpec: Dialect = checkboxDialect(({ file }) => /(?:^|\/)openspec\/changes\//.test(file), {
  ...PLAIN,
  ticksSubtasks: true,
});
