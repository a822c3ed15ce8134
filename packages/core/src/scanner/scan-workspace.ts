import { existsSync, readlinkSync } from "node:fs";
import { dirname, join, parse, resolve } from "node:path";
import { hasCode, messageOf } from "../system/errno.ts";
import { readTextIfPresent } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { builtinBusywork } from "./busywork.ts";
import { listFiles, listNested, readLayout, type Warn } from "./checkout.ts";
import { CONTAINER_FILE } from "./file-role.ts";
import type { ScanResult } from "./finding.ts";
import { createFindingList } from "./finding-list.ts";
import { createInspector, type Inspector } from "./inspector.ts";
import { ignoreMatcher, isOwnFile, isSavedResult } from "./passed-over.ts";
import { LARGEST_FILE_BYTES, readPieces } from "./read-pieces.ts";
import { foreignHooks, GLOBAL_HOOK, PROJECT_HOOK } from "./rules/hooks.ts";
import { inMissingFolders, MISSING_FOLDER } from "./rules/missing-folders.ts";
import type { ScanPattern } from "./rules/project-patterns.ts";

export interface ScanOptions {
  /** The current user's home folder. */
  home: string;
  /** Where Claude Code keeps the user's settings. Default: `.claude` in `home`. */
  claudeDir?: string;
  /** Files and folders to pass over, written as in .gitignore. */
  ignore?: readonly string[];
  patterns?: readonly ScanPattern[];
}

const PROJECT_SETTINGS = [".claude/settings.json", ".claude/settings.local.json"];

/** Reads the checkout and the user's hooks. It writes nothing. */
export async function scanWorkspace(
  workspace: Workspace,
  options: ScanOptions & { gates?: readonly string[] },
): Promise<ScanResult> {
  const { root } = workspace;
  const home = resolve(options.home);
  const warnings: string[] = [];
  const warn: Warn = (text) => void warnings.push(text);
  const listing = listFiles(workspace, warn);
  // Where both fail, the layout's error is the one that explains it.
  listing.catch(() => {});
  const [layout, isIgnored] = await Promise.all([readLayout(workspace), ignoreMatcher(options.ignore ?? [])]);
  const listed = await listing;
  // Images come first, for the accounts that they create. A file in conflict is listed once for each side.
  const files = [...new Set([...listed.filter((file) => CONTAINER_FILE.test(file)), ...listed])];

  const findings = createFindingList();
  let names: Set<string> | undefined;
  function hasName(name: string): boolean {
    names ??= new Set(files.flatMap((file) => `${file}/${parse(file).name}`.toLowerCase().split("/")));
    return names.has(name.toLowerCase());
  }
  const surroundings = { mainRoot: workspace.projectRoot, home, hasName, imageAccounts: new Set<string>() };
  const inspector = createInspector(surroundings, options, findings);
  let scanned = 0;
  // The list grows as submodules are met.
  for (const file of files) {
    if (isOwnFile(file) || isIgnored(file)) continue;
    const outcome = inspectFile(root, file, inspector, warn);
    if (outcome === "read") scanned++;
    if (outcome === "folder") for (const inner of await listNested(root, file, warn)) files.push(inner);
  }
  for (const mention of await inMissingFolders(inspector.finish(), workspace, files)) {
    findings.add(MISSING_FOLDER, "medium", mention);
  }
  const settings = PROJECT_SETTINGS.filter((file) => files.includes(file) && !isIgnored(file));
  for (const file of [...settings, resolve(options.claudeDir ?? join(home, ".claude"), "settings.json")]) {
    const kind = settings.includes(file) ? PROJECT_HOOK : GLOBAL_HOOK;
    try {
      const text = readTextIfPresent(resolve(root, file)) ?? "";
      for (const hook of foreignHooks(text, file, home)) findings.add(kind, "low", { file, ...hook });
    } catch (error) {
      warn(`The hooks in ${file} were not read: ${messageOf(error)}`);
    }
  }

  return {
    scan_timestamp: new Date().toISOString(),
    project_dir: root,
    ...layout,
    constraints: findings.sorted(),
    builtin_busywork: builtinBusywork(),
    files_scanned: scanned,
    warnings: [...warnings, ...findings.warnings()],
    error: null,
  };
}

function inspectFile(root: string, file: string, inspector: Inspector, warn: Warn): "read" | "folder" | "skipped" {
  const path = `${root}/${file}`;
  let saved: boolean | undefined;
  try {
    const outcome = readPieces(path, (text, line) => {
      saved ??= isSavedResult(text);
      if (!saved) inspector.inspect({ file, text, line, isLink: false });
    });
    if (outcome === "cut") warn(`Only the first ${LARGEST_FILE_BYTES / 2 ** 20} MB of ${file} were read.`);
    return outcome === "binary" ? "skipped" : "read";
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    if (hasCode(error, "EISDIR")) return "folder";
    // The loop of links may also lie in a folder on the way.
    if (hasCode(error, "ELOOP") && existsSync(dirname(path))) {
      inspector.inspect({ file, text: readlinkSync(path), line: 1, isLink: true });
      return "read";
    }
    // A deleted file stays listed until the deletion is staged.
    const deleted = hasCode(error, "ENOENT", "ENOTDIR") && !file.includes("\ufffd");
    if (!deleted) warn(`${file} was not read: ${error.message}`);
    return "skipped";
  }
}
