import { isGuidanceArtifact } from "../guidance/own-files.ts";

/** The first words of the report for people. */
export const REPORT_HEADING = "Constraint scan of";

const OWN_FILE = /(?:^|\/)(?:\.ralph\/(?!(?:PROMPT\w*|AGENTS?)\.md$)|\.claude\/ralph-[^/]*\.jsonl?$)/;
const SAVED_RESULT = new RegExp(String.raw`^(?:\{\s*"(?:scan_timestamp"|_type":\s*"metadata")|${REPORT_HEADING} /)`);

/** Ralph's settings. Only the gates in them are scanned: an agent's own path is rightly this machine's. */
export const isRalphSettings = (file: string): boolean => /^(?:(?:\.ralph\/)?ralph\.toml|ralph\.ya?ml)$/.test(file);

/** Ralph's state, logs and saved results are full of paths that bind nobody. */
export function isOwnFile(file: string): boolean {
  return file.includes("ralph") && (OWN_FILE.test(file) || isGuidanceArtifact(file)) && !isRalphSettings(file);
}

/** True for the start of an earlier scan's output, under whatever name it was saved. */
export const isSavedResult = (text: string): boolean => SAVED_RESULT.test(text);

/** Matches as .gitignore does: a name at any depth, a path from the top, and all that is inside a folder. */
export async function ignoreMatcher(globs: readonly string[]): Promise<(file: string) => boolean> {
  const named = globs.filter((glob) => /[^/]/.test(glob));
  if (named.length === 0) return () => false;
  const { default: picomatch } = await import("picomatch");
  const expanded = named.flatMap((glob) => {
    const bare = glob.replace(/\/+$/, "");
    const placed = bare.includes("/") ? bare.replace(/^\.?\//, "") : `**/${bare}`;
    return [placed, `${placed}/**`];
  });
  return picomatch(expanded, { dot: true, nonegate: true });
}
