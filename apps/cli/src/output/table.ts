import stringWidth from "fast-string-width";

/** Cuts plain text to `width` terminal cells, never inside a character. */
export function fit(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  if (/^[ -~]*$/.test(text)) return `${text.slice(0, Math.max(0, width - 1))}…`;
  let kept = "";
  let used = 0;
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    used += stringWidth(segment);
    if (used > width - 1) break;
    kept += segment;
  }
  return `${kept}…`;
}

interface TableOptions {
  /** The terminal's width; null leaves every cell whole. */
  columns: number | null;
  /** Columns that give way to fit the terminal, first to last. Default: the last column. */
  shrink?: number[];
  /** Colours a cell after it has been cut. */
  paint?(text: string, row: number, column: number): string;
}

const GAP = "  ";
const NARROWEST = 12;

/** Lines up plain cells, and gives one line for each row. */
export function formatTable(rows: readonly (readonly string[])[], options: TableOptions): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell));
  }
  let excess = widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length) - (options.columns ?? Infinity);
  for (const column of options.shrink ?? [widths.length - 1]) {
    const width = widths[column] ?? 0;
    const cut = Math.max(0, Math.min(excess, width - NARROWEST));
    widths[column] = width - cut;
    excess -= cut;
  }
  return rows.map((row, rowIndex) =>
    row
      .map((cell, column) => {
        const width = widths[column] ?? 0;
        const text = fit(cell, width);
        const padding = column === row.length - 1 ? "" : " ".repeat(Math.max(0, width - stringWidth(text)));
        return (options.paint?.(text, rowIndex, column) ?? text) + padding;
      })
      .join(GAP)
      .trimEnd(),
  );
}
