import type { Config } from "@ralph/core/config/schema";
import type { Ledger } from "@ralph/core/state/ledger";
import { shellQuote } from "@ralph/core/system/text";
import { findTaskList } from "@ralph/core/task-list/locate";

/** What a suggested command must end in to act on this list. Empty for the one that it would take anyway. */
export function listFlagFor({ workspace, source }: Ledger, config: Config): string {
  if (source.kind !== "list" || source.file === findTaskList(workspace.root, config.files.prd)) return "";
  return ` --prd-file ${shellQuote(source.file)}`;
}
