import { Changes } from "@ralph/forge/changes";
import { sameName } from "@ralph/forge/common";
import type { Forge, Issue, IssueRef } from "@ralph/forge/forge";
import { approve } from "./approval.ts";
import { Claims, isRalphs } from "./claims.ts";
import type { Blocker, Known, Tracked, Tracker } from "./tracker.ts";
import { readWording } from "./wording.ts";

/** Not every change moves an issue's time stamp, so one issue is read in full every so many polls. */
const POLLS_PER_REFRESH = 10;

const TAKEN = "another loop has claimed it. If that loop is gone, delete its comment";

interface Reading {
  tracked: Tracked;
  prerequisites: IssueRef[];
  /** Its replies were read since it last changed. */
  areRepliesRead?: boolean;
}

/** A forge's open issues with one label. While nothing changes, a poll costs one list and at most one more call. */
export function forgeTracker(forge: Forge, label: string, identity: string): Tracker {
  const claims = new Claims(forge, identity);
  const changes = new Changes<number>();
  /** Both are kept with the least recently read first. */
  const readings = new Map<number, Reading>();
  const unlisted = new Map<string, Issue | null>();
  let polls = 0;

  const idOf = ({ repo, number }: IssueRef): string => `${sameName(repo, forge.repo) ? "" : `${repo}#`}${number}`;
  const refOf = (id: string): IssueRef => {
    const [number, repo] = id.split("#").reverse();
    return { repo: repo || forge.repo, number: Number(number) };
  };
  const isLabelled = ({ labels }: Issue): boolean => labels.some((name) => sameName(name, label));

  async function lookUp(id: string): Promise<Issue | null> {
    if (!unlisted.has(id)) unlisted.set(id, await forge.issue(refOf(id)));
    return unlisted.get(id) ?? null;
  }

  async function readInFull(issue: Issue, earlier: string | undefined): Promise<Reading> {
    const id = String(issue.number);
    if (await claims.isTaken(issue.number))
      return { tracked: { id, state: "withdrawn", reason: TAKEN, needsPerson: true }, prerequisites: [] };
    const verdict = await approve(forge, issue, label, earlier);
    if ("refusal" in verdict)
      return { tracked: { id, state: "withdrawn", reason: verdict.refusal, needsPerson: true }, prerequisites: [] };
    const { after, ...wording } = readWording(issue.title, issue.body, issue.labels);
    return {
      tracked: { id, state: "open", url: issue.url, wording, blockers: [], ...verdict },
      prerequisites: [...(await forge.prerequisites(issue)), ...after.map(refOf)],
    };
  }

  async function readListed(issue: Issue, earlier: string | undefined): Promise<Reading> {
    const { number } = issue;
    const stamp = JSON.stringify(issue);
    const last = readings.get(number);
    if (last && !changes.isStale(number, stamp)) return last;
    const reading = await changes.read(number, stamp, () => readInFull(issue, earlier));
    readings.delete(number);
    readings.set(number, reading);
    return reading;
  }

  /** Null where the list is only slow to show it. */
  async function fateOf({ id }: Known): Promise<Tracked | null> {
    const issue = await lookUp(id);
    if (issue?.state === "done") return { id, state: "done" };
    if (issue?.state === "open" && isLabelled(issue)) return null;
    const reason = !issue
      ? "the issue is gone"
      : issue.state === "open"
        ? `the issue has lost the label ${label}`
        : "the issue was closed as not planned";
    return { id, state: "withdrawn", reason };
  }

  function ageReadings(listed: readonly Issue[]): void {
    for (const number of readings.keys()) if (!listed.some((issue) => issue.number === number)) readings.delete(number);
    for (const { number } of listed) unlisted.delete(String(number));
    const [oldestOpen] = [...unlisted].find(([, issue]) => issue?.state !== "done") ?? [];
    unlisted.delete(oldestOpen ?? "");
    if (++polls % POLLS_PER_REFRESH === 0) changes.forget(readings.keys().next().value ?? 0);
  }

  return {
    async read(known) {
      const listed = await forge.openIssues(label);
      ageReadings(listed);
      const ids = new Set(listed.map(idOf));
      const approvals = new Map(known.map(({ id, approval }) => [id, approval]));
      const all: Tracked[] = [];
      for (const issue of listed) {
        const { tracked, prerequisites } = await readListed(issue, approvals.get(idOf(issue)));
        const blockers: Blocker[] = [];
        for (const id of new Set(prerequisites.map(idOf)))
          blockers.push({ id, state: ids.has(id) ? "open" : ((await lookUp(id))?.state ?? "dropped") });
        all.push(tracked.state === "open" ? { ...tracked, blockers } : tracked);
      }
      for (const task of known.filter(({ id, isDone }) => !isDone && !ids.has(id)))
        all.push(...[(await fateOf(task)) ?? []].flat());
      return all;
    },
    async claim(id, note) {
      changes.forget(Number(id));
      const issue = await forge.issue(refOf(id));
      return issue?.state === "open" && isLabelled(issue) && claims.claim(issue.number, note);
    },
    async note(id, text, { release }) {
      if (await forge.issue(refOf(id))) await claims.note(Number(id), text, release);
    },
    async replies(id, { ifChanged }) {
      const reading = readings.get(Number(id));
      if (ifChanged && reading?.areRepliesRead) return [];
      const replies = [];
      for (const comment of await forge.comments(Number(id))) {
        const text = comment.body.trim();
        if (text && !isRalphs(comment) && (await forge.canWrite(comment.author)))
          replies.push({ id: comment.id, text });
      }
      if (reading) reading.areRepliesRead = true;
      return replies;
    },
    async close(id) {
      if ((await forge.issue(refOf(id)))?.state === "open") await forge.closeIssue(Number(id));
    },
  };
}
