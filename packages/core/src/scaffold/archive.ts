import { cpSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../system/files.ts";
import { formatStamp } from "../system/format.ts";

/** Logs, receipts and worktrees can be huge, and `init` never touches them. */
const ARCHIVED = /\.(?:md|toml|ya?ml)$|^(?:prd|permissions|state)\.json$|^(?:specs|templates|\.gitignore)$/i;

/** Copies the settings, lists and notes in .ralph/ to .ralph/archive/<time>/. Null where there are none. */
export function archiveSetup(root: string, now: Date): string | null {
  const names = namesIn(join(root, ".ralph")).filter((name) => ARCHIVED.test(name));
  if (names.length === 0) return null;
  const stamp = formatStamp(now.getTime());
  let folder = join(".ralph", "archive", stamp);
  for (let copy = 2; existsSync(join(root, folder)); copy++) folder = join(".ralph", "archive", `${stamp}-${copy}`);
  mkdirSync(join(root, folder), { recursive: true });
  for (const name of names) {
    cpSync(join(root, ".ralph", name), join(root, folder, name), {
      recursive: true,
      dereference: name.endsWith(".toml"),
    });
  }
  return folder;
}
