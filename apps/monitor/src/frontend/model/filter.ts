import { escapeRegExp } from "@ralph/core/system/text";
import type { LoopState, MonitorEvent } from "../../lib/protocol.ts";
import { colourOf, detailsOf, kindOf } from "./describe-row.ts";
import type { Row } from "./feed.ts";
import type { VmView } from "./fleet.ts";
import { nameOf } from "./loop-status.ts";

export const CATEGORIES = {
  All: () => true,
  Problems: (event) => ["bad", "warning"].includes(colourOf(event)),
  Commands: (event) => "command" in event && event.command !== undefined,
  Edits: (event) => kindOf(event) === "edit",
  Messages: (event) => kindOf(event) === "message",
  Milestones: (event) => kindOf(event) === "loop" && event.tone !== "plain",
} satisfies Record<string, (event: MonitorEvent) => boolean>;

export type Category = keyof typeof CATEGORIES;

export const CATEGORY_NAMES = Object.keys(CATEGORIES) as Category[];

interface Term {
  pattern: RegExp;
  /** Outputs are long and feeds are filtered at every redraw, so each row is searched once. */
  found: WeakMap<MonitorEvent, boolean>;
}

/** A category and a search. Every word, or "quoted phrase", must occur in the row or name its VM, project or branch. */
export class Filter {
  readonly category: Category;
  /** Splits a text so that the odd pieces are the matches. Null without a search. */
  readonly highlight: RegExp | null;
  #terms: Term[];

  constructor(category: Category, search: string) {
    const sources = [...search.matchAll(/"([^"]+)"?|[^\s"]+/g)].map(([word, phrase]) => escapeRegExp(phrase ?? word));
    this.category = category;
    this.highlight = sources.length > 0 ? new RegExp(`(${sources.join("|")})`, "iu") : null;
    this.#terms = sources.map((source) => ({ pattern: new RegExp(source, "iu"), found: new WeakMap() }));
  }

  get isActive(): boolean {
    return this.category !== "All" || this.#terms.length > 0;
  }

  /** A gap stays in sight whatever the filter: a match may be among what is missing. */
  rowsOf({ vm, loops, rows }: VmView, loopId: string | null = null): readonly Row[] {
    if (!this.isActive && loopId === null) return rows;
    const termsByLoop = new Map(loops.map((loop) => [loop.loopId, this.#termsNotIn(placeText(vm.name, loop))]));
    return rows.filter((row) => {
      if (row.type === "gap") return true;
      if ((loopId !== null && row.loopId !== loopId) || !CATEGORIES[this.category](row)) return false;
      return (termsByLoop.get(row.loopId) ?? this.#terms).every((term) => occursIn(row, term));
    });
  }

  /** A search hides the VMs in which it finds nothing. */
  showsVm(view: VmView): boolean {
    const texts = [
      view.vm.name,
      ...view.loops.map((loop) =>
        [placeText(view.vm.name, loop), ...[loop, ...loop.workers].map(({ task }) => task?.title)].join("\n"),
      ),
    ];
    return (
      texts.some((text) => this.#termsNotIn(text).length === 0) || this.rowsOf(view).some((row) => row.type !== "gap")
    );
  }

  #termsNotIn(text: string): Term[] {
    return this.#terms.filter(({ pattern }) => !pattern.test(text));
  }
}

function placeText(vmName: string, loop: LoopState): string {
  return `${vmName}\n${nameOf(loop)}\n${loop.branch ?? ""}`;
}

function occursIn(event: MonitorEvent, { pattern, found }: Term): boolean {
  const result =
    found.get(event) ?? (pattern.test(event.summary) || detailsOf(event).some(({ text }) => pattern.test(text)));
  found.set(event, result);
  return result;
}
