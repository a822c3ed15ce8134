export type Row = [term: string, meaning: string];

const INDENT = "  ";
const GAP = "  ";
/** Narrower than this, a second column is harder to read than a second line. */
const NARROWEST_MEANING = 24;

/** Breaks at spaces only. A word that is wider than `width` gets a line of its own. */
export function wrap(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S.{0,${Math.max(0, width - 1)}}(?= |$)|\\S+`, "g")) ?? [];
}

/** How wide the first column is. A term that needs more than `share` of the line stands above its meaning. */
export function termWidth(rows: readonly Row[], width: number, share: number): number {
  const widest = Math.min(width * share, width - NARROWEST_MEANING - INDENT.length - GAP.length);
  return Math.max(2, ...rows.map(([term]) => term.length).filter((length) => length <= widest));
}

export function layOut(rows: readonly Row[], left: number, width: number, paint: (term: string) => string): string[] {
  const margin = " ".repeat(INDENT.length + left + GAP.length);
  return rows.flatMap(([term, meaning]) => {
    const lines = wrap(meaning, width - margin.length).map((line) => margin + line);
    const head = INDENT + paint(term);
    if (term.length > left || lines.length === 0) return [head, ...lines];
    return [head + lines[0]?.slice(INDENT.length + term.length), ...lines.slice(1)];
  });
}
