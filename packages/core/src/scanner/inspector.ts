import { escapeRegExp } from "../system/text.ts";
import { commentFinder } from "./comments.ts";
import { roleOf } from "./file-role.ts";
import type { Severity } from "./finding.ts";
import type { FindingList } from "./finding-list.ts";
import { isRalphSettings } from "./passed-over.ts";
import { countLines } from "./read-pieces.ts";
import { RULES } from "./rules/index.ts";
import { type FolderMention, folderMentions } from "./rules/missing-folders.ts";
import { createPatternSearch, type ScanPattern } from "./rules/project-patterns.ts";
import type { Kind, Match, Piece, Rule, Surroundings } from "./rules/rule.ts";

export interface Inspector {
  inspect(piece: Piece): void;
  /** Ends the search, and gives the paths that can be judged only once all files are known. */
  finish(): FolderMention[];
}

/** Applies every rule that reads text, and adds what they find to `findings`. */
export function createInspector(
  surroundings: Surroundings,
  { patterns, gates }: { patterns: readonly ScanPattern[]; gates: readonly string[] },
  findings: FindingList,
): Inspector {
  const finders = RULES.map((rule) => ({ rule, find: rule.finder(surroundings) }));
  const clues = RULES.flatMap((rule) => rule.clues?.(surroundings) ?? []);
  const anyClue = new RegExp(clues.map(escapeRegExp).join("|"));
  const mentions: FolderMention[] = [];
  const ownPatterns = createPatternSearch(patterns, (kind, severity, piece, matches) =>
    report(kind, piece, matches, () => severity),
  );

  function report(kind: Kind, piece: Piece, matches: Match[], judge: (match: Match) => Severity | undefined): void {
    let { line } = piece;
    let counted = 0;
    for (const match of matches) {
      const severity = judge(match);
      if (!severity) continue;
      line += countLines(piece.text, counted, match.index);
      counted = match.index;
      findings.add(kind, severity, { file: piece.file, line, value: match.value });
    }
  }

  function judgeBy(rule: Rule, { file, text, isLink }: Piece): (match: Match) => Severity | undefined {
    const role = roleOf(file, text);
    if (isLink) return () => rule.severity[role === "unknown" ? "config" : role];
    if (role === "docs" || role === "sample") return () => rule.severity[role];
    const inComment = commentFinder(file, text);
    if (!isRalphSettings(file))
      return ({ index, inProse }) => rule.severity[inProse || inComment(index) ? "comment" : role];
    return ({ index, value }) => {
      if (inComment(index) || !gates.some((gate) => gate.includes(value))) return undefined;
      // The user chose this command for this run, so it is worth a question but not a refusal.
      return rule.severity.config === "critical" ? "high" : rule.severity.config;
    };
  }

  return {
    inspect(piece) {
      const hasClue = anyClue.test(piece.text);
      for (const { rule, find } of finders) {
        if (rule.clues && !hasClue) continue;
        // A huge log can name a home on every line.
        if (piece.line > 1 && findings.overflows(piece.file, rule.severity[roleOf(piece.file)] ?? "low")) continue;
        const matches = find(piece);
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
