import { escapeRegExp } from "../system/text.ts";
import type { Severity } from "./finding.ts";
import type { FindingList } from "./finding-list.ts";
import { isRalphSettings } from "./passed-over.ts";
import { placeFinder } from "./place.ts";
import { purposeOf } from "./purpose.ts";
import { countLines } from "./read-pieces.ts";
import { CLUES, RULES } from "./rules/index.ts";
import { type FolderMention, folderMentions } from "./rules/missing-folders.ts";
import { createPatternSearch, type ScanPattern } from "./rules/project-patterns.ts";
import type { Kind, Match, Piece, Rule, Surroundings } from "./rules/rule.ts";

type Judge = (match: Match) => Severity | undefined;

export interface Inspector {
  inspect(piece: Piece): void;
  /** Gives the paths that can be judged only once all files are known. */
  finish(): FolderMention[];
}

/** Applies every rule that reads text, and adds what they find to `findings`. */
export function createInspector(
  surroundings: Surroundings,
  { patterns = [], gates = [] }: { patterns?: readonly ScanPattern[]; gates?: readonly string[] },
  findings: FindingList,
): Inspector {
  const anyClue = new RegExp([CLUES, ...[surroundings.home, surroundings.mainRoot].map(escapeRegExp)].join("|"));
  const mentions: FolderMention[] = [];
  const ownPatterns = createPatternSearch(patterns, report);

  function report(kind: Kind, piece: Piece, matches: Match[], judge: Judge): void {
    let { line } = piece;
    let counted = 0;
    for (const match of matches) {
      const severity = judge(match);
      if (!severity) continue;
      line += countLines(piece.text.slice(counted, match.index));
      counted = match.index;
      findings.add(kind, severity, { file: piece.file, line, value: match.value });
    }
  }

  function judgeBy({ severity }: Rule, piece: Piece): Judge {
    const purposeAt = placeFinder(piece);
    return (match) => {
      const purpose = purposeAt(match);
      if (!isRalphSettings(piece.file)) return severity[purpose];
      if (purpose === "mention" || !gates.some((gate) => gate.includes(match.value))) return undefined;
      // The user chose this command for this run, so it is worth a question but not a refusal.
      return severity[purpose] === "critical" ? "high" : severity[purpose];
    };
  }

  return {
    inspect(piece) {
      // A huge log can name a home on every line, and its start says enough.
      const isRestOfRecord = piece.line > 1 && purposeOf(piece) === "mention";
      const hasClue = !isRestOfRecord && anyClue.test(piece.text);
      for (const rule of RULES) {
        const matches = hasClue || rule.needsNoClue ? rule.find(piece, surroundings) : [];
        if (matches.length > 0) report(rule, piece, matches, judgeBy(rule, piece));
      }
      if (isRalphSettings(piece.file)) return;
      mentions.push(...folderMentions(piece));
      ownPatterns.add(piece);
    },
    finish() {
      ownPatterns.flush();
      return mentions;
    },
  };
}
