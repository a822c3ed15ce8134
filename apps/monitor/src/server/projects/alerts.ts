import { posix } from "node:path";
import type { Need, ProjectNote } from "@ralph/agents/project-note";
import { plainText, shellQuote } from "@ralph/core/system/text";
import type { Alert, VmState } from "../../lib/protocol.ts";
import type { VmSettings } from "../config/settings.ts";
import type { StoryTask } from "../feed/log-story.ts";
import type { Loop } from "../feed/loop.ts";
import { shortHash } from "../feed/place.ts";

type Cause = Omit<Need, "kind"> & { kind: Alert["kind"] };

export interface VmFacts {
  state: VmState;
  settings: VmSettings;
  loops: readonly Loop[];
  notes: readonly ProjectNote[];
}

/** All that needs a person on one VM. */
export function alertsOf({ state, settings, loops, notes }: VmFacts, now: number): Alert[] {
  const oldestFirst = loops
    .filter((loop) => !loop.isForFleet)
    .sort((a, b) => a.own.clock.startedAt - b.own.clock.startedAt);
  const alert = ({ key, command, ...cause }: Cause, project: string, path: string | null, loop?: Loop): Alert => ({
    ...cause,
    id: shortHash([state.name, path, cause.kind, key].join("\n")),
    vmName: state.name,
    project,
    projectPath: path,
    loopId: loop?.loopId ?? null,
    command: commandOn(settings, path ? `cd ${shellQuote(path)} && ${command}` : command),
  });
  const ofLoop = (cause: Cause, loop: Loop): Alert =>
    alert(
      cause,
      loop.own.facts.project ?? posix.basename(loop.own.listed.name, ".jsonl"),
      loop.own.facts.run?.checkout ?? null,
      loop,
    );

  const stated = notes.flatMap((note) => {
    const own = oldestFirst.filter(({ standing }) => standing.note === note);
    const isBehind = oldestFirst.some((loop) => loop.own.facts.run?.checkout === note.root && !loop.standing.note);
    return (isBehind ? [] : note.needs).map((need) => {
      const holder = own.findLast(({ standing }) =>
        standing.list?.tasks.some(({ title }) => title === need.task?.title),
      );
      return alert(need, note.name, note.root, holder ?? own.at(-1));
    });
  });
  const told = tasksThatWait(oldestFirst.filter(({ standing }) => !standing.note));
  const ofRuns = oldestFirst.flatMap((loop) => {
    const cause = troubleOf(loop, state.connection === "connected", now);
    const isExplained = cause?.kind === "blocked" && told.some(([, other]) => other.projectPath === loop.projectPath);
    return cause && !isExplained ? ofLoop(cause, loop) : [];
  });
  return [...alertOfVm(state), ...stated, ...told.map(([cause, loop]) => ofLoop(cause, loop)), ...ofRuns];
}

/** As it is typed on the monitor's machine. Where the key lies is not a browser's to know. */
function commandOn({ local, host = "", user, port, proxyJump }: VmSettings, command: string): string {
  if (local) return plainText(command);
  const options = [...(port ? ["-p", `${port}`] : []), ...(proxyJump ? ["-J", proxyJump] : [])];
  return ["ssh", "-t", ...options, user ? `${user}@${host}` : host, plainText(command)].map(shellQuote).join(" ");
}

function alertOfVm({ name, connection, error, hint, since }: VmState): Alert[] {
  if (error === null) return [];
  const kind = connection === "disconnected" ? "disconnected" : "unreadable";
  const id = shortHash([name, kind, kind === "disconnected" ? since : error].join("\n"));
  const place = { vmName: name, project: name, projectPath: null, loopId: null, task: null };
  return [{ id, ...place, kind, reason: error, hint, command: "ralph monitor --check" }];
}

/** Where Ralph has stated nothing, as release 0.1.0 does not, a task stands as the last log to name it left it. */
function tasksThatWait(oldestFirst: readonly Loop[]): [Cause, Loop][] {
  const waiting = new Map<string, Map<string, [Cause, Loop]>>();
  for (const loop of oldestFirst) {
    const { run, progress } = loop.own.facts;
    if (!run) continue;
    const list = `${run.checkout}\n${run.file}`;
    const tasks = waiting.get(list) ?? new Map<string, [Cause, Loop]>();
    waiting.set(list, tasks);
    if (progress?.blocked === 0) for (const [title, [{ kind }]] of tasks) if (kind !== "flag") tasks.delete(title);
    for (const task of loop.tasks) {
      const cause = causeOfTask(task, loop.loopId);
      if (cause) tasks.set(task.title, [cause, loop]);
      else tasks.delete(task.title);
    }
  }
  return [...waiting.values()].flatMap((tasks) => [...tasks.values()]);
}

function causeOfTask({ id, title, status, reason, asks, flags }: StoryTask, loopId: string): Cause | null {
  const about = { key: `${loopId} ${title}`, task: { id, title }, reason: reason ?? "", hint: null };
  const name = shellQuote(id);
  if (status !== "blocked")
    return flags.length > 0
      ? { ...about, kind: "flag", reason: flags.join("; "), command: `ralph status ${name}` }
      : null;
  if (asks) return { ...about, kind: "question", command: `ralph answer ${name} "…"` };
  return { ...about, kind: "blocked", command: `ralph unblock ${name}` };
}

/** A loop that has died or fallen silent; or one that has ended badly, where no note speaks for its project. */
function troubleOf(loop: Loop, isConnected: boolean, now: number): Cause | null {
  const { note, run, isReplaced } = loop.standing;
  const { facts, listed, counts } = loop.own;
  const { health, ended } = loop.verdict(isConnected, now);
  if (isReplaced || (health !== "stale" && health !== "errored")) return null;
  // If it goes on and fails again, that is new trouble.
  const key = run
    ? `${run.loopId} ${run.startedMs}`
    : `${loop.loopId} ${counts.toolCalls.total} ${facts.currentIteration}`;
  const task = facts.task && { id: facts.task.id, title: facts.task.title };
  const look = facts.run ? "ralph report" : `tail -n 20 ${shellQuote(listed.path)}`;
  const carryOn = run?.command ?? "ralph run";
  if (ended?.reason === "killed")
    return { kind: "killed", key, task, reason: ended.message, hint: null, command: carryOn };
  if (ended) {
    if (note || ended.reason === "stopped") return null;
    return { kind: ended.reason ?? "error", key, task: null, reason: ended.message, hint: ended.hint, command: look };
  }
  const cause = { kind: "stale", key: `${key} ${facts.currentIteration}`, task } as const;
  if (!loop.isGone)
    return { ...cause, reason: "Its log has been silent for over five minutes.", hint: null, command: look };
  const reason = "It never said that it had ended, and its log is gone or long silent, as after a reboot.";
  return { ...cause, reason, hint: null, command: carryOn };
}
