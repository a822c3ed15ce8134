import type { Category } from "../../lib/row-kinds.ts";
import { linesWhere, type Span } from "./spans.ts";

/** The words that the row of a tool call or a script may show though its lines lack them. */
const ADDED_WORDS = `reading editing writing creating deleting running listing finding searching for fetching the web
  a file files command folder text page tool tools result starting sub agent waiting updating its plan of done using
  skill and more failed committed completed found iteration codex gives no diff commit has it undefined line
  over mb was skipped`;

/** Lines that are put into words of Ralph's own. Each makes its row without its neighbours. */
const NARRATED =
  /"type": ?"(?:ralph|result|system|error|turn\.\w+|step_finish|rate_limit_event)"|<synthetic>|"stopReason"|"error":\{"code"/g;

/** How each agent's line says that a tool has failed. */
const FAILED = /failed|"is_error": ?true|"status": ?"(?:error|declined)"|"exit(?:_?code)?": ?-?[1-9]/i;

/** Spares a search the parsing of lines that cannot match. It looks for one word that a hit must hold as it is. */
export class Sieve {
  readonly #word: RegExp;
  /** Results that hold the word, and whose calls lie further back. */
  readonly #awaitedCalls = new Set<string>();

  private constructor(word: RegExp) {
    this.#word = word;
  }

  /** Null where no word will do. JSON may escape any but these characters, and a short number may be a count. */
  static for(terms: readonly string[], category: Category): Sieve | null {
    const words = terms.flatMap((term) => term.toLowerCase().match(/[a-z\d_]+/g) ?? []);
    const [longest] = words
      .filter((word) => !ADDED_WORDS.includes(word) && !/^\d{1,3}$/.test(word))
      .sort((a, b) => b.length - a.length);
    if (longest) return new Sieve(new RegExp(longest, "i"));
    return words.includes("failed") || category === "Problems" ? new Sieve(FAILED) : null;
  }

  /** The only lines of a span that need to be read; null for all of them. Spans must come newest first. */
  linesOf(span: Span): Iterable<[text: string, offset: number]> | null {
    const text = span.bytes.toString("latin1");
    const calls = [...this.#awaitedCalls].filter((id) => text.includes(id));
    for (const id of calls) this.#awaitedCalls.delete(id);
    if (calls.length > 0 || this.#word.test(text)) return null;
    return linesWhere(span, (from) => {
      NARRATED.lastIndex = from;
      return NARRATED.exec(text)?.index ?? -1;
    });
  }

  /** Tells of a result in this span whose call is not. */
  noteStray(id: string, span: Span): void {
    for (const [line] of linesWhere(span, (from) => span.bytes.indexOf(id, from)))
      if (id && this.#word.test(line)) this.#awaitedCalls.add(id);
  }
}
