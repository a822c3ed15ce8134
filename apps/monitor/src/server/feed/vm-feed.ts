import { hostname } from "node:os";
import { basename } from "node:path";
import type { NotedRun, ProjectNote } from "@ralph/agents/project-note";
import type { RalphError } from "@ralph/core/errors";
import { oneLine } from "@ralph/core/system/text";
import type { Alert, LoopState, ServerMessage, VmState } from "../../lib/protocol.ts";
import type { VmSettings } from "../config/settings.ts";
import type { LineSink } from "../follow/cursor.ts";
import type { Link } from "../follow/link.ts";
import type { ListedLog } from "../follow/listing.ts";
import type { VmListener } from "../follow/supervise.ts";
import { alertsOf } from "../projects/alerts.ts";
import { isRunOf, judgeStandings } from "../projects/standing.ts";
import { LogFeed } from "./log-feed.ts";
import { readOwner } from "./log-name.ts";
import { Loop, type Standing } from "./loop.ts";
import { shortHash } from "./place.ts";
import { Ring, type StoredEvent } from "./ring.ts";

/** Whoever shows the fleet. */
export interface Audience {
  event(event: StoredEvent): void;
  message(message: ServerMessage): void;
  pace: LineSink["pace"];
}

/** A note may be read before the log of the run that it names. */
const LOG_IS_DUE_MS = 2500;

/** One VM's connection, loops, alerts and ring. */
export class VmFeed implements VmListener {
  state: VmState;
  /** Null while it is not connected. */
  link: Link | null = null;
  alerts: Alert[] = [];
  /** Its logs have been read once, so their cost is in the totals. */
  hasCaughtUp = false;
  /** Holds the password, so it is never sent. */
  readonly settings: VmSettings;
  readonly ring: Ring;
  readonly loops = new Map<string, Loop>();
  readonly #audience: Audience;
  readonly #nextSeq: () => number;
  readonly #touched = new Set<Loop>();
  /** The health and status that each loop was last announced with. */
  readonly #announced = new WeakMap<Loop, string>();
  #notes: ProjectNote[] = [];
  /** Runs that a note names and no log does, by the name of their card, with when that was first so. */
  #withoutLog = new Map<string, number>();

  constructor(vm: VmSettings, audience: Audience, nextSeq: () => number) {
    this.settings = vm;
    this.ring = new Ring(vm.name);
    this.#audience = audience;
    this.#nextSeq = nextSeq;
    this.state = {
      name: vm.name,
      host: vm.local ? hostname() : (vm.host ?? ""),
      user: vm.user ?? "",
      local: vm.local,
      watchDir: vm.watchDir,
      connection: "connecting",
      since: Date.now(),
      error: null,
      hint: null,
      nextRetryAt: null,
      clockOffsetMs: 0,
    };
  }

  get #isConnected(): boolean {
    return this.state.connection === "connected";
  }

  stateOf(loop: Loop, now: number): LoopState {
    return loop.state(this.state, this.#isConnected, now);
  }

  logOpened(listed: ListedLog): LineSink {
    const { loop, log } = this.#admit(listed);
    this.#announce(loop, Date.now());
    return log;
  }

  logRemoved(listed: ListedLog): void {
    const loop = this.loops.get(this.#loopIdOf(listed));
    const log = loop?.logs.find((log) => log.listed === listed);
    if (!loop || !log) return;
    log.isGone = true;
    this.#touched.add(loop);
    this.#dropIfOver(loop);
  }

  caughtUp(): void {
    this.hasCaughtUp = true;
  }

  noted(notes: ProjectNote[]): void {
    this.#notes = notes;
    this.review(Date.now());
  }

  connected(link: Link, problem: RalphError | null): void {
    this.link = link;
    if (this.#isConnected && this.state.error === describe(problem, this.settings).error) return;
    this.#change({
      connection: "connected",
      user: link.address?.user ?? this.state.user,
      ...describe(problem, this.settings),
      nextRetryAt: null,
      clockOffsetMs: link.clockOffsetMs,
    });
  }

  disconnected(problem: RalphError, nextRetryAt: number): void {
    this.link = null;
    this.#change({ connection: "disconnected", ...describe(problem, this.settings), nextRetryAt });
  }

  /** Announces the loops that have had new lines. */
  announceTouched(now: number): void {
    const touched = [...this.#touched].filter((loop) => this.loops.get(loop.loopId) === loop);
    this.#touched.clear();
    const hasTurned = touched.some((loop) => this.#announced.get(loop) !== this.#conditionOf(loop, now));
    for (const loop of touched) this.#announce(loop, now);
    // So that no page shows a loop's end without the alert that goes with it.
    if (hasTurned) this.review(now);
  }

  /** Announces what has changed through silence, with the connection, or in a project. */
  review(now: number): void {
    if (this.hasCaughtUp) this.#showRunsWithoutLog(now);
    for (const [loop, standing] of judgeStandings([...this.loops.values()], this.#notes, now)) {
      const hasMoved = !isSameStanding(standing, loop.standing);
      loop.standing = standing;
      if (this.#dropIfOver(loop)) continue;
      if (hasMoved || this.#announced.get(loop) !== this.#conditionOf(loop, now)) this.#announce(loop, now);
    }
    const { state, settings } = this;
    const alerts = alertsOf({ state, settings, loops: [...this.loops.values()], notes: this.#notes }, now);
    if (JSON.stringify(alerts) === JSON.stringify(this.alerts)) return;
    this.alerts = alerts;
    this.#audience.message({ type: "alerts", vmName: state.name, alerts });
  }

  #admit(listed: ListedLog): { loop: Loop; log: LogFeed } {
    const loopId = this.#loopIdOf(listed);
    const loop = this.loops.get(loopId) ?? new Loop(loopId);
    const log = new LogFeed(`${this.state.name}:${listed.name}`, listed, this.state.clockOffsetMs, {
      publish: (draft) => this.#audience.event(this.ring.add(loopId, draft, this.#nextSeq())),
      touched: () => void this.#touched.add(loop),
      pace: () => this.#audience.pace(),
    });
    loop.addLog(log);
    this.loops.set(loopId, loop);
    return { loop, log };
  }

  /** A loop goes with its logs, unless it is Ralph's and has not been heard to end. */
  #dropIfOver(loop: Loop): boolean {
    if (!loop.isGone || (loop.own.facts.run && !loop.end && !loop.standing.isReplaced)) return false;
    this.#drop(loop.loopId);
    return true;
  }

  #drop(loopId: string): void {
    if (!this.loops.delete(loopId)) return;
    this.ring.removeLoop(loopId);
    this.#audience.message({ type: "loop_removed", loopId });
  }

  /** After a reboot, the note is all that is left of a run. It gets a card all the same. */
  #showRunsWithoutLog(now: number): void {
    const withoutLog = new Map<string, number>();
    for (const note of this.#notes) {
      for (const run of note.runs) {
        const name = `${run.loopId}-${shortHash(note.root + run.startedMs)}`;
        const loopId = `${this.state.name}:${name}`;
        if ([...this.loops.values()].some((loop) => loop.loopId !== loopId && isRunOf(loop, note, run))) continue;
        const since = this.#withoutLog.get(name) ?? now;
        withoutLog.set(name, since);
        if (now - since >= LOG_IS_DUE_MS && !this.loops.has(loopId)) this.#standIn(name, note, run);
      }
    }
    for (const name of this.#withoutLog.keys()) if (!withoutLog.has(name)) this.#drop(`${this.state.name}:${name}`);
    this.#withoutLog = withoutLog;
  }

  #standIn(name: string, note: ProjectNote, run: NotedRun): void {
    const modifiedMs = note.writtenMs + this.state.clockOffsetMs;
    const { log } = this.#admit({ name, path: note.logFolder, size: 0, modifiedMs, rotated: [] });
    const { loopId, file, startedMs, branch } = run;
    log.isGone = true;
    log.clock.startsAt(startedMs);
    Object.assign(log.facts, { project: note.name, branch, lacksStart: true, mode: file ? "tasks" : "prompt" });
    log.facts.run = { loopId, root: name, checkout: note.root, file, startedMs, isNoted: true };
  }

  #loopIdOf(log: ListedLog): string {
    return `${this.state.name}:${readOwner(log.name).loopName}`;
  }

  #change(change: Partial<VmState>): void {
    const now = Date.now();
    const since = change.connection === this.state.connection ? this.state.since : now;
    this.state = { ...this.state, ...change, since };
    this.#audience.message({ type: "vm_status", vm: this.state });
    this.review(now);
  }

  #conditionOf(loop: Loop, now: number): string {
    const { health, status } = loop.verdict(this.#isConnected, now);
    return `${health} ${status} ${loop.projectPath}`;
  }

  #announce(loop: Loop, now: number): void {
    this.#announced.set(loop, this.#conditionOf(loop, now));
    this.#audience.message({ type: "loop_status", loopId: loop.loopId, state: this.stateOf(loop, now) });
  }
}

const isSameStanding = (a: Standing, b: Standing): boolean =>
  a.list === b.list && !a.isDead === !b.isDead && !a.isReplaced === !b.isReplaced;

/** A browser is not told where the key lies. `--check` says. */
function describe(problem: RalphError | null, { key }: VmSettings): Pick<VmState, "error" | "hint"> {
  const shown = (text: string): string => oneLine(key ? text.split(key).join(`…/${basename(key)}`) : text, 1000);
  return { error: problem && shown(problem.message), hint: problem && shown(problem.hint) };
}
