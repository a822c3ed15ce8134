// Gemini CLI will not read a file that git ignores. No flag or variable changes that, but `.geminiignore` does.
import { rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { bytesOf, statsOf } from "@ralph/core/system/files";
import { tryGit } from "@ralph/core/system/git";

const START = "# Ralph adds these lines while Gemini CLI is at work, and removes them afterwards.";
const END = "# End of Ralph's lines.";
/** With the line end in front, where the file has lines of its own. */
const OWN_LINES = new RegExp(`\n?${START}\n[^]*?${END}\n`, "g");

function edit(file: string, addition: string): void {
  // Latin-1 gives every byte back as it was.
  const text = bytesOf(file)?.toString("latin1");
  const isOwn = text === undefined || (text.startsWith(START) && text.endsWith(`${END}\n`));
  const kept = text?.replace(OWN_LINES, "") ?? "";
  if (addition)
    writeFileSync(file, Buffer.concat([Buffer.from(isOwn ? "" : `${kept}\n`, "latin1"), Buffer.from(addition)]));
  else if (isOwn) rmSync(file, { force: true });
  else if (kept !== text) writeFileSync(file, kept, "latin1");
}

/** Lets Gemini CLI read the task list during `action`. */
export async function withReadableList<T>(dir: string, listFile: string, action: () => Promise<T>): Promise<T> {
  const [file, path] = [join(dir, ".geminiignore"), relative(dir, listFile)];
  // It goes by the patterns alone, also for a file that is tracked.
  const { ok: isIgnored } = await tryGit(dir, ["check-ignore", "--quiet", "--no-index", `./${path}`]);
  if (!isIgnored || statsOf(file)?.isFile() === false) return action();
  // A file stays ignored as long as a folder above it is.
  const parts = path.replace(/[\\*?[\]]/g, "\\$&").split("/");
  const patterns = parts.map((_, at) => `!/${parts.slice(0, at + 1).join("/")}`);
  edit(file, `${[START, ...patterns, END].join("\n")}\n`);
  try {
    return await action();
  } finally {
    edit(file, "");
  }
}
