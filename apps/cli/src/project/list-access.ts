import type { Config } from "@ralph/core/config/schema";
import { type ListRequest, openList } from "@ralph/core/operations/open-list";
import type { Ledger } from "@ralph/core/state/ledger";
import type { Context } from "../context.ts";
import { type ListArgs, namedList } from "./ledger.ts";

export function listRequest(context: Context, args: ListArgs, config: Config): ListRequest {
  const { env, output } = context;
  return { workspace: context.workspace(), env, config, listFile: namedList(context, args), warn: output.warn };
}

export function listLedger(context: Context, args: ListArgs, config: Config, { forNewTasks = false } = {}): Ledger {
  return openList(listRequest(context, args, config), { forNewTasks });
}
