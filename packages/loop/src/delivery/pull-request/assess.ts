// What CI and the reviewers say of a pull request.
import { listSome, oneLine, plainText } from "@ralph/core/system/text";
import type { CiCheck, Forge, ReviewNote } from "@ralph/forge/forge";
import { faultWithin, fenced, joinParts } from "../../prompt/sections.ts";

const MOST_LOGS = 3;
const HUNK_LINES = 6;

/** Something for an agent to see to. */
export interface Repair {
  reason: string;
  feedback: string;
  /** The comments that `feedback` holds. */
  seen: string[];
}

export type CiVerdict =
  { state: "green" | "absent" } | { state: "waiting"; waitsFor: string } | ({ state: "red" } & Repair);

const namesOf = (checks: readonly CiCheck[]): string =>
  listSome(
    checks.map(({ name }) => oneLine(name, 60)),
    3,
  );

/** A check that fails on the base too is not the task's fault, and one that is still running there may not be. */
export async function assessCi(
  checks: readonly CiCheck[],
  onBase: () => Promise<CiCheck[]>,
  budget: number,
): Promise<CiVerdict> {
  const having = (state: CiCheck["state"]): CiCheck[] => checks.filter((check) => check.state === state);
  const failed = having("failed");
  if (failed.length === 0) {
    const pending = having("pending");
    if (pending.length > 0) return { state: "waiting", waitsFor: `CI (${namesOf(pending)})` };
    return { state: checks.length > 0 ? "green" : "absent" };
  }
  const base = await onBase();
  const isOnBase = (state: CiCheck["state"]) => (check: CiCheck) =>
    base.some((other) => other.name === check.name && other.state === state);
  const own = failed.filter((check) => !isOnBase("failed")(check) && !isOnBase("pending")(check));
  if (own.length === 0) {
    const state = failed.some(isOnBase("pending")) ? "is still running on the base" : "is red on the base too";
    return { state: "waiting", waitsFor: `CI (${namesOf(failed)}), which ${state}` };
  }
  const shown = own.slice(0, MOST_LOGS);
  const logs = [];
  for (const check of shown) {
    const log = faultWithin(plainText(await check.explain()), Math.floor(budget / shown.length));
    logs.push(joinParts([`The CI check "${oneLine(check.name)}" failed.`, fenced(log)]));
  }
  return { state: "red", reason: `CI failed: ${namesOf(own)}`, feedback: joinParts(logs), seen: [] };
}

export interface Reviews {
  /** Null where there is no comment that an agent has not had. */
  repair: Repair | null;
  /** Those whose last word is a request for changes. */
  objectors: string[];
  isApproved: boolean;
}

function quote({ author, body, place }: ReviewNote): string {
  const where = place ? ` on ${oneLine(place.path, 300)}${place.line ? `:${place.line}` : ""}` : "";
  const lines = place?.hunk.split("\n").slice(-HUNK_LINES).join("\n") ?? "";
  return joinParts([`${author} wrote${where}:`, fenced(plainText(lines)), plainText(body).trim()]);
}

/** Only people with write access are heard. Comments beyond the `budget` are left for the next repair. */
export async function assessReviews(
  forge: Forge,
  number: number,
  seen: readonly string[],
  budget: number,
): Promise<Reviews> {
  const remarks = (await forge.comments(number)).map(({ id, author, body }) => ({ id: `comment-${id}`, author, body }));
  const notes: ReviewNote[] = [];
  for (const note of [...(await forge.reviews(number)), ...remarks])
    if (await forge.canWrite(note.author)) notes.push(note);
  const verdicts = new Map(notes.flatMap(({ author, verdict }) => (verdict ? [[author, verdict] as const] : [])));

  const unseen = notes.filter(({ id, body, verdict }) => body.trim() && verdict !== "approved" && !seen.includes(id));
  const resolved = unseen.some(({ place }) => place) ? await forge.resolvedNotes(number) : [];
  let room = budget;
  const news = unseen
    .filter(({ id }) => !resolved.includes(id))
    .filter((note, index) => {
      room -= quote(note).length;
      return index === 0 || room >= 0;
    });
  const authors = listSome([...new Set(news.map(({ author }) => author))]);
  return {
    repair: news[0]
      ? { reason: `comments from ${authors}`, feedback: joinParts(news.map(quote)), seen: news.map(({ id }) => id) }
      : null,
    objectors: [...verdicts].flatMap(([author, verdict]) => (verdict === "changes_requested" ? author : [])),
    isApproved: [...verdicts.values()].includes("approved"),
  };
}
