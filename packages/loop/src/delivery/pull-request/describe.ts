// The title and body of a pull request. Only "Closes" is allowed to act on the forge.
import type { Entry } from "@ralph/core/state/entries";
import { describeFlag } from "@ralph/core/state/flag-text";
import type { ProofLevel } from "@ralph/core/state/proof";
import { formatCost, formatDuration } from "@ralph/core/system/format";
import { count, oneLine } from "@ralph/core/system/text";
import { block, inert, inline } from "@ralph/forge/markdown";
import { bullets, joinParts } from "../../prompt/sections.ts";

/** GitHub takes 65,536 characters. */
const LONGEST_BODY = 60_000;

const LEVELS: Record<ProofLevel, string> = {
  proved: "These failed without the change, and pass with it:",
  checked: "The project's checks pass, but none of them failed without the change.",
  unverified: "No check that passes reliably stands behind this change.",
};

function sectionsOn({ task, record }: Entry, heading: string): string {
  const { proof, reports = [] } = record.submission ?? {};
  const { level = "unverified", flags = [], witnesses = [] } = proof ?? {};
  const part = (title: string, body: string): string => body && `${heading} ${title}\n\n${body}`;
  const asked = joinParts([
    task.title,
    task.description,
    bullets([...task.criteria, ...task.verify.map((command) => `Verify: ${command}`)]),
  ]);
  const spent = [formatCost(record.cost_usd), count(record.attempts, "attempt"), formatDuration(record.seconds * 1000)];
  return joinParts([
    part("What was asked", block(asked)),
    part(`Proof: ${level}`, joinParts([LEVELS[level], level === "proved" ? block(witnesses.join("\n")) : ""])),
    part("Flags", bullets(flags.map((flag) => inline(describeFlag(flag), 400)))),
    part(
      "The agent's notes",
      reports
        .slice(-5)
        .map((report) => block(report, 2000))
        .join("\n"),
    ),
    part("Cost", spent.join(" · ")),
  ]);
}

/** With `closesIssues`, the tasks' ids are issues of the same repository. */
export function describeRequest(entries: readonly Entry[], closesIssues: boolean): { title: string; body: string } {
  const links = entries.flatMap(({ task, record }) =>
    closesIssues ? `Closes #${task.id}` : record.issue?.url ? `For <${new URL(record.issue.url).href}>` : [],
  );
  const parts = [links.join("\n")];
  for (const entry of entries) {
    const title = inline(entry.task.title);
    const full = entries.length > 1 ? `## ${title}\n\n${sectionsOn(entry, "###")}` : sectionsOn(entry, "##");
    const fits = joinParts([...parts, full]).length < LONGEST_BODY - 200 * entries.length;
    parts.push(fits ? full : `- ${inline(entry.task.title, 70)}: ${entry.record.submission?.proof.level}`);
  }
  const more = entries.length > 1 ? ` and ${count(entries.length - 1, "more task")}` : "";
  return { title: inert(oneLine(entries[0]?.task.title ?? "", 200)) + more, body: joinParts(parts) };
}
