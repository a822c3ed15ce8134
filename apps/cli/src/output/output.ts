import { styleText } from "node:util";
import { plainText } from "@ralph/core/system/text";

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

export type ColorMode = "auto" | "always" | "never";

/** The one way that commands print. */
export interface Output {
  /** The terminal's width; null when piped. */
  readonly columns: number | null;
  /** Prints as given: pass text from files and agents through `plainText`, `oneLine` or `style` first. */
  line(text?: string): void;
  json(value: unknown): void;
  /** To standard error, so that JSON stays alone on standard output. */
  warn(text: string): void;
  error(message: string, hint?: string): void;
  /** Makes `text` plain, then colours it where colour is wanted. */
  style(style: Style, text: string): string;
}

export function createOutput(mode: () => ColorMode): Output {
  function paint(stream: NodeJS.WriteStream, style: Style, text: string): string {
    const automatic = mode() === "auto" && stream.isTTY && process.env.TERM !== "dumb";
    const wanted = !process.env.NO_COLOR && (automatic || mode() === "always");
    return wanted ? styleText(style, plainText(text), { validateStream: false }) : plainText(text);
  }
  const toStderr = (label: string, style: Style, text: string): void =>
    void process.stderr.write(`${paint(process.stderr, style, label)} ${plainText(text)}\n`);

  return {
    get columns() {
      return process.stdout.isTTY ? process.stdout.columns || 80 : null;
    },
    line: (text = "") => void process.stdout.write(`${text}\n`),
    json: (value) => void process.stdout.write(`${JSON.stringify(value, null, 2)}\n`),
    warn: (text) => toStderr("warning:", "yellow", text),
    error(message, hint) {
      toStderr("error:", "red", message);
      if (hint) process.stderr.write(`${plainText(hint).replace(/^/gm, "  ")}\n`);
    },
    style: (style, text) => paint(process.stdout, style, text),
  };
}
