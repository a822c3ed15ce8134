import { splitBom } from "../../source-text/splice.ts";
import type { Dialect, ListText } from "../dialect.ts";
import type { DialectName, Task, TaskList } from "../task.ts";
import { backlog } from "./backlog.ts";
import { checklist, openSpec } from "./checklist.ts";
import { headings } from "./headings.ts";
import { kiro } from "./kiro.ts";
import { specKit } from "./spec-kit.ts";
import { structuredDialect } from "./structured.ts";
import { taskMaster } from "./task-master.ts";
import { tracker } from "./tracker.ts";

/** A list is in the first dialect that recognises it. */
export const DIALECTS: Record<DialectName, Dialect> = {
  tracker,
  backlog,
  "task-master": taskMaster,
  json: structuredDialect("json"),
  yaml: structuredDialect("yaml"),
  "spec-kit": specKit,
  kiro,
  headings,
  openspec: openSpec,
  checklist,
};

export function dialectOf(source: ListText): DialectName {
  return (Object.keys(DIALECTS) as DialectName[]).find((name) => DIALECTS[name].recognises(source)) ?? "checklist";
}

export const sourceOf = ({ file, text, tag }: TaskList): ListText => ({ file, text: splitBom(text)[1], tag });

export const introductionFor = (list: TaskList, task: Task): string =>
  DIALECTS[list.dialect].introduction(sourceOf(list), task);
