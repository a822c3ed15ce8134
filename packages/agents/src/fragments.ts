import type { Session } from "./session.ts";

const LONGEST_HELD_TEXT = 16 * 1024;

/** Words that arrive a few at a time, held back so that they make one event. */
export class Fragments {
  private readonly session: Session;
  private held: { type: "text" | "thinking"; text: string; timeMs: number | undefined; nested: boolean } | undefined;

  constructor(session: Session) {
    this.session = session;
  }

  get isInText(): boolean {
    return this.held?.type === "text";
  }

  add(type: "text" | "thinking", fragment: string): void {
    const { session } = this;
    const { timeMs, nested } = session;
    if (this.held?.type !== type || this.held.nested !== nested) this.flush();
    session.modelAnswered();
    if (type === "text" && !nested) session.finalText.append(fragment);
    this.held ??= { type, text: "", timeMs, nested };
    this.held.text += fragment;
    if (this.held.text.length > LONGEST_HELD_TEXT) this.flush();
  }

  flush(): void {
    const { session, held } = this;
    this.held = undefined;
    if (!held || !/\S/.test(held.text)) return;
    const { timeMs, nested } = session;
    Object.assign(session, { timeMs: held.timeMs, nested: held.nested });
    session.emit({ type: held.type, text: held.text });
    Object.assign(session, { timeMs, nested });
  }
}
