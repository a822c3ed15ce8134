/** A branch that waits. Only those with the same target can be checked together. */
export interface Waiting {
  id: string;
  target: string;
}

/** What became of a batch's branches. */
export interface BatchOutcome {
  landed: string[];
  /** The checks failed on these together. */
  red: string[];
  /** Each needs a merge of its own, as for a conflict. */
  apart: string[];
}

/** A `batch` is only checked. A branch that is merged `alone` gets an agent's fix, or is told why it cannot land. */
export type Step = { batch: string[] } | { alone: string };

/** Decides which of the waiting branches are tried next. It is forgotten in a crash, which only costs some checks. */
export class BatchPlan {
  /** These fail together on the target as it is. */
  #suspects: string[] = [];
  /** Each branch that is to be merged alone, with those that go first, since an agent's fix takes long. */
  readonly #alone = new Map<string, string[]>();
  #causesSinceLanding = 0;

  /** `waiting` is not empty, and has the oldest first. */
  next(waiting: readonly Waiting[]): Step {
    const ids = waiting.map(({ id }) => id);
    for (const id of this.#alone.keys()) if (!ids.includes(id)) this.#alone.delete(id);
    this.#suspects = this.#suspects.filter((id) => ids.includes(id) && !this.#alone.has(id));
    if (this.#suspects.length > 1) return { batch: this.#suspects.slice(0, Math.ceil(this.#suspects.length / 2)) };
    // With no landing between two causes, the target itself may be red, and then every search would be in vain.
    for (const cause of this.#suspects.splice(0)) this.#alone.set(cause, this.#causesSinceLanding++ > 0 ? [] : ids);

    const others = waiting.filter(({ id }) => !this.#alone.has(id));
    for (const [id, ahead] of this.#alone) {
      if (others.some((other) => ahead.includes(other.id))) continue;
      this.#alone.delete(id);
      return { alone: id };
    }
    return { batch: others.flatMap(({ id, target }) => (target === others[0]?.target ? id : [])) };
  }

  note({ landed, red, apart }: BatchOutcome): void {
    if (landed.length > 0) this.#causesSinceLanding = 0;
    // The rest were red only together with the one that has dropped out.
    if (apart.some((id) => this.#suspects.includes(id))) this.#suspects = [];
    if (red.length > 0) this.#suspects = red;
    for (const id of apart) this.#alone.set(id, red);
  }
}
