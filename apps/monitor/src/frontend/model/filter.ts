import { escapeRegExp } from "@ralph/core/system/text";
import type { LoopState, MonitorEvent } from "../../lib/protocol.ts";
import { createMatcher, termsNotNaming, termsOf } from "../../lib/query.ts";
import type { Category } from "../../lib/row-kinds.ts";
import type { VmView } from "./fleet.ts";
import { nameOf } from "./loop-status.ts";

/** A category and a search. The server runs it over the logs, and the page over what comes live. */
export class Filter {
  readonly category: Category;
  /** "" where it holds no word. */
  readonly search: string;
  /** Splits a text so that the odd pieces are the matches. Null without a search. */
  readonly highlight: RegExp | null;
  readonly #terms: string[];

  constructor(category: Category, search: string) {
    this.#terms = termsOf(search);
    this.category = category;
    this.search = this.#terms.length > 0 ? search : "";
    this.highlight = this.search ? new RegExp(`(${this.#terms.map(escapeRegExp).join("|")})`, "iu") : null;
  }

  get isActive(): boolean {
    return this.category !== "All" || this.search !== "";
  }

  rowsAmong(rows: readonly MonitorEvent[], loops: readonly LoopState[], only: string | null): readonly MonitorEvent[] {
    if (!this.isActive && only === null) return rows;
    const wanted = loops.filter(({ loopId }) => (only ?? loopId) === loopId);
    const matchers = new Map(
      wanted.map((loop) => [loop.loopId, createMatcher(this.category, termsNotNaming(this.#terms, loop))]),
    );
    return rows.filter((row) => matchers.get(row.loopId)?.(row));
  }

  /** Whether the search finds a VM by its name or by one of its cards, whatever its rows hold. */
  namesVm({ vm, loops }: Pick<VmView, "vm" | "loops">): boolean {
    const cards = loops.map((loop) => [
      vm.name,
      nameOf(loop),
      loop.branch,
      ...[loop, ...loop.workers].map(({ task }) => task?.title),
    ]);
    return [[vm.name], ...cards]
      .map((texts) => texts.join("\n").toLowerCase())
      .some((text) => this.#terms.every((term) => text.includes(term.toLowerCase())));
  }
}
