import { runInNewContext } from "node:vm";
import { RalphError } from "../../errors.ts";
import { hasCode, messageOf } from "../../system/errno.ts";
import type { Severity } from "../finding.ts";
import type { Kind, Match, Piece } from "./rule.ts";

/** A rule of the project's own. */
export interface ScanPattern {
  /** A JavaScript regular expression. `^` and `$` match at each line. */
  pattern: string;
  severity: Severity;
  description?: string;
  remedy?: string;
}

type Report = (kind: Kind, piece: Piece, matches: Match[], judge: () => Severity) => void;

/** Each watched call starts a thread, so small files share one. */
const BATCH_CHARACTERS = 1_000_000;
/** A pattern may take this long, and a little more for each batch. A sound one needs a hundredth of it. */
const FIRST_ALLOWANCE_MS = 3000;
const BATCH_ALLOWANCE_MS = 250;

/** Runs the project's patterns over the pieces, under a time limit: one can backtrack for years. */
export function createPatternSearch(
  patterns: readonly ScanPattern[],
  report: Report,
): { add(piece: Piece): void; flush(): void } {
  const searches = patterns.map((rule) => ({ rule, regex: compile(rule.pattern), allowanceMs: FIRST_ALLOWANCE_MS }));
  let batch: Piece[] = [];
  let characters = 0;

  function flush(): void {
    for (const search of searches) {
      const startedAt = performance.now();
      const found = searchWithin(search.allowanceMs, search.regex, batch);
      const leftMs = Math.max(0, search.allowanceMs - (performance.now() - startedAt));
      search.allowanceMs = Math.min(leftMs + BATCH_ALLOWANCE_MS, FIRST_ALLOWANCE_MS);
      for (const [piece, matches] of found) report(kindOf(search.rule), piece, matches, () => search.rule.severity);
    }
    batch = [];
    characters = 0;
  }

  return {
    add(piece) {
      if (searches.length === 0) return;
      batch.push(piece);
      characters += piece.text.length;
      if (characters >= BATCH_CHARACTERS) flush();
    },
    flush,
  };
}

function compile(pattern: string): RegExp {
  try {
    return new RegExp(pattern, "gm");
  } catch (cause) {
    throw new RalphError(`A pattern under [scan] is not valid. ${messageOf(cause)}`, {
      hint: "Write it as a JavaScript regular expression, in single quotes in TOML.",
      cause,
    });
  }
}

function searchWithin(limitMs: number, regex: RegExp, pieces: readonly Piece[]): Map<Piece, Match[]> {
  const found = new Map<Piece, Match[]>();
  let file = "";
  function search(): void {
    for (const piece of pieces) {
      file = piece.file;
      const matches = [...piece.text.matchAll(regex)].flatMap(({ 0: value, index }) => (value ? { index, value } : []));
      found.set(piece, matches);
    }
  }
  try {
    runInNewContext("search()", { search }, { timeout: Math.ceil(limitMs) });
  } catch (cause) {
    if (!hasCode(cause, "ERR_SCRIPT_EXECUTION_TIMEOUT")) throw cause;
    throw new RalphError(`The pattern /${regex.source}/ under [scan] takes too long on ${file}.`, {
      hint: "Avoid a leading .* and repeats inside repeats, such as (a+)+, or add the file to ignore under [scan].",
      cause,
    });
  }
  return found;
}

function kindOf({ pattern, description, remedy }: ScanPattern): Kind {
  return {
    name: `pattern:${pattern}`,
    idPrefix: "custom",
    category: "custom",
    title: description ?? `Match of /${pattern}/`,
    remedy: remedy ?? "Change the text, or the pattern under [scan] in .ralph/ralph.toml.",
  };
}
