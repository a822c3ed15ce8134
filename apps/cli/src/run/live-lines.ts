import type { Output } from "../output/output.ts";
import { fit } from "../output/table.ts";

const REDRAW_MS = 120;

/** Lines at the bottom of a terminal that are redrawn in place, below a log that scrolls. */
export class LiveLines {
  readonly #output: Output;
  readonly #render: () => string[];
  readonly #timer: NodeJS.Timeout;
  #shown = 0;

  /** `render` gives plain text. */
  constructor(output: Output, render: () => string[]) {
    this.#output = output;
    this.#render = render;
    this.#timer = setInterval(() => this.#draw(), REDRAW_MS).unref();
  }

  /** Prints a line of the log. */
  print(line: string): void {
    this.#output.line(this.#erase() + line);
  }

  close(): void {
    clearInterval(this.#timer);
    process.stdout.write(this.#erase());
  }

  #erase(): string {
    const shown = this.#shown;
    this.#shown = 0;
    return shown > 0 ? `\r\x1b[${shown}A\x1b[J` : "";
  }

  #draw(): void {
    // A line that wrapped, or scrolled off the top, could not be erased.
    const lines = this.#render()
      .slice(-Math.max(1, (process.stdout.rows || 24) - 2))
      .map((line) => `${this.#output.style("cyan", fit(line, (this.#output.columns ?? 80) - 1))}\n`);
    process.stdout.write(this.#erase() + lines.join(""));
    this.#shown = lines.length;
  }
}
