import type { Config } from "../config/schema.ts";
import { sandboxRecordOf } from "../sandbox/record.ts";
import type { Ledger, LedgerView } from "../state/ledger.ts";
import { type ProjectStatus, statusOf } from "../state/status.ts";
import { shellQuote } from "../system/text.ts";
import { findTaskList } from "./locate.ts";
import { labelOfList, trackerLabelOf } from "./tracker-file.ts";

/** Writes the command to suggest for a list: "run" gives `ralph run`, or `ralph run --prd-file other.md`. */
export type Suggest = (words: string) => string;

/** A status that can say how to act on its list. */
export interface ListStatus extends ProjectStatus {
  suggest: Suggest;
}

/** Where no list or prompt is known. */
export const suggestPlainly: Suggest = (words) => `ralph ${words}`;

export function suggestFor(ledger: Ledger, config: Config, view?: LedgerView): Suggest {
  const { workspace, source } = ledger;
  // A run without the flag would leave the sandbox.
  const sandbox = config.sandbox.enabled !== false && sandboxRecordOf(workspace) ? " --sandbox" : "";
  if (source.kind !== "list") return (words) => `ralph ${words}${/^run\b/.test(words) ? sandbox : ""}`;
  const label = trackerLabelOf(source);
  const { state } = view ?? ledger.read();
  const isLast = state.source === source.file;
  const isUsual = label === null ? source.file === findTaskList(workspace.root, config.files.prd) : isLast;
  const list =
    isUsual && (isLast || labelOfList(state.source ?? "") === null) ? "" : ` --prd-file ${shellQuote(source.file)}`;
  const tasks = label === null ? list : ` --issues ${shellQuote(label)}`;
  const { pr, fleet } = (isLast && state.last_run) || {};
  const delivery = (pr ? " --pr" : "") + (fleet ? ` --fleet ${shellQuote(fleet)}` : "");
  // A tracker's tasks are confined unasked.
  const runFlags = tasks + delivery + (label === null ? sandbox : "");
  return (words) => `ralph ${words}${/^run\b/.test(words) ? runFlags : list}`;
}

/** Outside a run, each reading of the ledger parses its files anew, so one is shared. */
export function listStatus(ledger: Ledger, config: Config, view: LedgerView = ledger.read()): ListStatus {
  return { ...statusOf(ledger, view), suggest: suggestFor(ledger, config, view) };
}
