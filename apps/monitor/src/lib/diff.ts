export interface DiffLine {
  kind: "added" | "removed" | "context" | "header";
  text: string;
}

const KINDS: Record<string, DiffLine["kind"]> = { "+": "added", "-": "removed", "@": "header", "\\": "header" };

/** The lines of a unified diff, which may have been cut short or have no headers. */
export function readDiff(diff: string): DiffLine[] {
  const lines = diff.replace(/\r?\n$/, "").split(/\r?\n/);
  // A removed SQL comment also starts with "--- ", so a file header is known by the lines that follow it.
  const startsFileHeader = (index: number): boolean =>
    ["--- ", "+++ ", "@@"].every((start, step) => lines[index + step]?.startsWith(start));
  return lines.map((text, index) => ({
    kind: startsFileHeader(index) || startsFileHeader(index - 1) ? "header" : (KINDS[text.charAt(0)] ?? "context"),
    text,
  }));
}

export function countChanges(diff: string): { added: number; removed: number } {
  const lines = readDiff(diff);
  return {
    added: lines.filter((line) => line.kind === "added").length,
    removed: lines.filter((line) => line.kind === "removed").length,
  };
}
