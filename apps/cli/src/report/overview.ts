// What the report on every project says, apart from how it is drawn.
import { basename } from "node:path";
import { addCost } from "@ralph/core/state/schema";
import { formatCost } from "@ralph/core/system/format";
import { count, oneLine } from "@ralph/core/system/text";
import type { ProjectReport, Unreadable } from "@ralph/loop";
import { type Page, type PageOptions, pageOf, type Tone } from "./page.ts";

export interface Overview {
  headline: string;
  /** Those that need a person come first. */
  pages: Page[];
  /** The pages that are worth showing whole. */
  details: Page[];
}

const ORDER: Tone[] = ["bad", "doubtful", "good", "plain"];

export function overviewOf(reports: readonly (ProjectReport | Unreadable)[], options: PageOptions): Overview {
  const pages = reports
    .map((report) => ("error" in report ? unreadablePage(report) : pageOf(report, options)))
    .sort((a, b) => ORDER.indexOf(a.tone) - ORDER.indexOf(b.tone));
  const details = pages.filter(({ tone, state }) => options.all || tone !== "plain" || state === "paused");
  return { headline: headlineOf(reports, pages), pages, details };
}

function unreadablePage({ project, error }: Unreadable): Page {
  return {
    name: oneLine(basename(project)),
    path: project,
    state: "unreadable",
    tone: "bad",
    totals: "",
    lastRun: oneLine(error, 400),
    sections: [],
    steps: [{ command: "ralph diagnose", why: "in that project, for the remedy", urgent: true }],
  };
}

function headlineOf(reports: readonly (ProjectReport | Unreadable)[], pages: readonly Page[]): string {
  const readable = reports.flatMap((report) => ("error" in report ? [] : report));
  const cost = readable.reduce<number | null>((sum, report) => addCost(sum, report.costUsd), null);
  const partial = readable.some(({ tasks }) => tasks.some((task) => task.attempts > 0 && task.costUsd === null));
  const needy = pages.filter(({ steps }) => steps.some((step) => step.urgent)).length;
  const parts = [count(pages.length, "project"), needy > 0 ? count(needy, "needs you", "need you") : "none needs you"];
  return [...parts, ...(cost === null ? [] : [`${partial ? "at least " : ""}${formatCost(cost)}`])].join(" · ");
}
