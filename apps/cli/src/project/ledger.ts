import { existsSync } from "node:fs";
import { isAbsolute, relative, resolve } from "node:path";
import { RalphError } from "@ralph/core/errors";
import type { Entry } from "@ralph/core/state/entries";
import { Ledger } from "@ralph/core/state/ledger";
import { findSource } from "@ralph/core/state/status";
import { listSome } from "@ralph/core/system/text";
import type { Argv } from "yargs";
import type { Context } from "../context.ts";
import { textFlag } from "../usage/flags.ts";
import { type ConfigArgs, projectConfig, withConfigFlags } from "./config.ts";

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

/** The task list and state of the project around the current folder. */
export function projectLedger(context: Context, args: ListArgs): Ledger {
  const workspace = context.workspace();
  const path = args.prdFile && typedPath(context, args.prdFile);
  const inside = path && relative(workspace.root, path);
  const listFile = inside?.startsWith("../") || isAbsolute(inside ?? "") ? path : inside;
  return new Ledger(
    workspace,
    findSource(workspace, { listFile, configured: projectConfig(context, args).config.files.prd }),
  );
}

/** The task that the user named. */
export function requireEntry(entries: readonly Entry[], id: string): Entry {
  const entry =
    entries.find(({ task }) => task.id === id) ??
    entries.find(({ task }) => task.id.toLowerCase() === id.toLowerCase());
  if (entry) return entry;
  throw new RalphError(`There is no task ${id}.`, {
    hint: `The ids are: ${
      listSome(
        entries.map(({ task }) => task.id),
        20,
      ) || "none"
    }`,
  });
}
