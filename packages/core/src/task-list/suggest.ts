import type { Config } from "../config/schema.ts";
import type { Ledger } from "../state/ledger.ts";
import { type ProjectStatus, statusOf } from "../state/status.ts";
import { shellQuote } from "../system/text.ts";
import { findTaskList } from "./locate.ts";

/** Writes the command to suggest for a list: "run" gives `ralph run`, or `ralph run --prd-file other.md`. */
export type Suggest = (words: string) => string;

/** A status that can say how to act on its list. */
export interface ListStatus extends ProjectStatus {
  suggest: Suggest;
}

/** For a prompt, and for the list that Ralph would take anyway. */
export const suggestPlainly: Suggest = (words) => `ralph ${words}`;

export function suggestFor({ workspace, source }: Ledger, config: Config): Suggest {
  if (source.kind !== "list" || source.file === findTaskList(workspace.root, config.files.prd)) return suggestPlainly;
  return (words) => `ralph ${words} --prd-file ${shellQuote(source.file)}`;
}

export function listStatus(ledger: Ledger, config: Config): ListStatus {
  return { ...statusOf(ledger), suggest: suggestFor(ledger, config) };
}
