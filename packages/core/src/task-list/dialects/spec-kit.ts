import type { Dialect } from "../dialect.ts";
import type { MarkdownItem, MarkdownList } from "../markdown/read.ts";
import { PLAIN } from "../markdown/read.ts";
import { checkboxDialect } from "./checklist.ts";

const LABEL = /^[*[]*(T\d{3,}[a-z]?)\b/;
const LABELLED_BOX = /^[-*+] +\[.\] +[*[]*T\d{3}/m;
const RUNS_WITH_OTHERS = /^\S+(?: +\[[^\]]*\])*? +\**\[P\]/;

const labelOf = ({ task }: MarkdownItem): string | undefined => LABEL.exec(task.title)?.[1];

/** Tasks go in the file's order. Only neighbours under one heading that are marked [P] share a stage. */
function refine(list: MarkdownList): void {
  // Other headings hold checklists about the plan itself.
  const withTasks = new Set(list.items.filter(labelOf).map(({ heading }) => heading));
  const items = list.items.filter(({ heading }) => withTasks.has(heading));
  const last = items.at(-1);
  if (last && last !== list.items.at(-1)) Object.assign(list, { last: last.body.at(-1) ?? last.head, lastAside: null });
  if (last) list.items = items;

  const earlier = new Map<string | undefined, string>();
  let stage = 0;
  for (const [index, item] of list.items.entries()) {
    const { task, heading } = item;
    const before = list.items[index - 1];
    const joins =
      before?.heading === heading && [before?.task, task].every((each) => RUNS_WITH_OTHERS.test(each?.title ?? ""));
    task.stage = joins ? stage : ++stage;
    const named = /\bdepends on ([^)]*)/i.exec(task.title)?.[1]?.match(/T\d{3,}[a-z]?/g) ?? [];
    task.dependsOn.push(...named.flatMap((label) => earlier.get(label) ?? []));
    if (task.status !== "deferred") earlier.set(labelOf(item), task.id);
  }
}

function labelled(title: string, items: readonly MarkdownItem[]): string {
  const highest = items.reduce((most, item) => Math.max(most, Number.parseInt(labelOf(item)?.slice(1) ?? "0", 10)), 0);
  return LABEL.test(title) ? title : `T${String(highest + 1).padStart(3, "0")} ${title}`;
}

export const specKit: Dialect = checkboxDialect(
  ({ file, text }) => LABELLED_BOX.test(text) && (/(?:^|\/)specs\//.test(file) || /^#+ .*\bPhase\b|\[P\]/m.test(text)),
  { marks: { ...PLAIN.marks, done: "X" }, ticksSubtasks: true, refine, titleFor: labelled },
);
