import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Config } from "@ralph/core/config/schema";
import { Ledger } from "@ralph/core/state/ledger";
import { findSource } from "@ralph/core/state/status";
import { insideRoot } from "@ralph/core/system/paths";
import type { Argv } from "yargs";
import type { Context } from "../context.ts";
import { textFlag } from "../usage/flags.ts";
import { type ConfigArgs, withConfigFlags } from "./config.ts";

export interface ListArgs extends ConfigArgs {
  prdFile?: string;
}

export function withListFlags<T>(parser: Argv<T>): Argv<T & ConfigArgs & { "prd-file": string | undefined }> {
  return withConfigFlags(parser).option("prd-file", textFlag("The task list to use"));
}

/** A path that the user typed: from the current folder, or else from the project's root. */
export function typedPath({ cwd, workspace }: Context, path: string): string {
  const fromRoot = resolve(workspace().root, path);
  return !existsSync(resolve(cwd, path)) && existsSync(fromRoot) ? fromRoot : resolve(cwd, path);
}

/** The list that --prd-file names: from the root, unless it lies outside. */
export function namedList(context: Context, { prdFile }: ListArgs): string | undefined {
  if (!prdFile) return undefined;
  const path = typedPath(context, prdFile);
  return insideRoot(context.workspace().root, path) ?? path;
}

/** The task list and state of the project around the current folder. */
export function projectLedger(context: Context, args: ListArgs, { files }: Config): Ledger {
  const workspace = context.workspace();
  return new Ledger(workspace, findSource(workspace, files, namedList(context, args)));
}
