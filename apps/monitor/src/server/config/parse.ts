import { RalphError } from "@ralph/core/errors";
import { messageOf } from "@ralph/core/system/errno";
import { oneLine } from "@ralph/core/system/text";
import { closest, distance } from "fastest-levenshtein";
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, type Scalar, visit } from "yaml";
import type { core } from "zod/mini";
import { frontendSchema, type MonitorConfig, monitorConfigSchema, serverSchema, vmSchema } from "./schema.ts";

type Path = readonly PropertyKey[];

interface Fault {
  path: Path;
  message: string;
  hint: string;
}

const KEYS = [monitorConfigSchema, serverSchema, vmSchema].flatMap((schema) => Object.keys(schema.shape));
const NUMBER_KEYS = ["port", "maxAgeMs"];
const FIX = "Correct that line, then start the monitor again.";

/** Reads the text of a ralph-monitor.yaml. Its errors name the line and quote no value, which could be a password. */
export function parseConfig(text: string, file: string): MonitorConfig {
  const lineCounter = new LineCounter();
  // Text that is pasted from a web page has no-break spaces in its indentation and after its keys.
  const plain = text
    .replace(/\r\n?/g, "\n")
    .replace(/^[\u00a0 -]*(?:\w+:\u00a0*)?/gm, (start) => start.replaceAll("\u00a0", " "));
  const document = parseDocument(plain, { lineCounter, prettyErrors: false, merge: true });
  const failure = (offset: number, message: string, hint: string): RalphError =>
    new RalphError(`${file}, line ${lineCounter.linePos(offset).line}: ${message}`, { hint });

  // "password: !abc" is only a warning to YAML, yet the value is lost.
  const syntax = document.errors[0] ?? document.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
  const syntaxHint = "Indent with spaces, and put quotes around a value that holds punctuation.";
  if (syntax) {
    const message = syntax.code === "MULTIPLE_DOCS" ? 'a second "---" document begins' : syntax.message.split(":")[0];
    throw failure(syntax.pos[0], `this is not valid YAML (${message}).`, syntaxHint);
  }
  visit(document, {
    Alias(_, alias) {
      if (!alias.resolve(document)) throw failure(alias.range?.[0] ?? 0, 'this "*" names no anchor.', syntaxHint);
    },
  });
  forgiveSpelling(document);

  const result = monitorConfigSchema.safeParse(toData(document, file) ?? {}, { reportInput: true });
  const [first] = (result.success ? faultsAmongVms(result.data) : result.error.issues.map(explainIssue))
    .map((fault) => ({ ...fault, offset: offsetOf(document, fault.path) }))
    // A mistyped key also makes the right one missing, and is the better thing to hear of.
    .sort((a, b) => Number(a.hint === FIX) - Number(b.hint === FIX) || a.offset - b.offset);
  if (first) throw failure(first.offset, first.message, first.hint);
  return result.data ?? {};
}

function toData(document: Document, file: string): unknown {
  try {
    return document.toJS();
  } catch (cause) {
    throw new RalphError(`${file}: ${messageOf(cause)}.`, { hint: "Write the repeated settings out in full.", cause });
  }
}

/** `watch_dir` is `watchDir`, `port: "22"` is 22, `password: 007` is text, and a key with no value is absent. */
function forgiveSpelling(document: Document): void {
  const fold = (key: string): string => key.toLowerCase().replace(/[-_ ]/g, "");
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || typeof key.value !== "string") return;
      const typed = fold(key.value);
      const name = KEYS.find((known) => fold(known) === typed);
      if (!name) return;
      key.value = name;
      if (!isScalar(value)) return;
      if (value.value === null && !(name === "password" && value.source)) return visit.REMOVE;
      value.value = valueFor(name, value);
      return;
    },
  });
}

function valueFor(key: string, scalar: Scalar): unknown {
  const typed = scalar.source ?? String(scalar.value);
  if (NUMBER_KEYS.includes(key)) return /^\d[\d_]*$/.test(typed) ? Number(typed.replaceAll("_", "")) : scalar.value;
  if (key === "local" && /^(true|yes|on|false|no|off)$/i.test(typed)) return /^(true|yes|on)$/i.test(typed);
  return key === "hostKeys" ? typed.toLowerCase() : typed;
}

function explainIssue(issue: core.$ZodIssue): Fault {
  const { path } = issue;
  if (issue.code === "unrecognized_keys") {
    const section = { server: serverSchema, frontend: frontendSchema, vms: vmSchema }[String(path[0])];
    const known = Object.keys((section ?? monitorConfigSchema).shape);
    const [key = ""] = issue.keys;
    // "{password:abc}" parses as one key.
    const shown = oneLine(key.split(":")[0] ?? "", 60);
    const guess = closest(shown, known);
    const hint = distance(shown, guess) <= 2 ? `Did you mean "${guess}"?` : `The settings here: ${known.join(", ")}.`;
    return { path: [...path, key], message: `"${shown}" is not a setting here.`, hint };
  }
  const last = path.at(-1);
  const subject = typeof last === "string" ? `"${last}"` : last === undefined ? "the file" : "this item";
  return { path, message: `${subject} ${issue.input === undefined ? "is missing" : issue.message}.`, hint: FIX };
}

function faultsAmongVms({ vms = [] }: MonitorConfig): Fault[] {
  return vms.flatMap(({ name, host, local }, index): Fault[] => {
    const path = ["vms", index, "name"];
    const shown = oneLine(name, 60);
    if (name.includes(":")) {
      return [{ path, message: `the name "${shown}" holds a colon.`, hint: "Loop ids use it: choose another name." }];
    }
    if (vms.findIndex((other) => other.name === name) < index) {
      return [{ path, message: `two VMs are named "${shown}".`, hint: "Give each VM a name of its own." }];
    }
    if (host || local) return [];
    return [{ path, message: `"${shown}" has no "host".`, hint: 'Add "host: <address>", or "local: true".' }];
  });
}

/** Where the key at `path` stands; where it is absent, its nearest parent. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return document.contents?.range?.[0] ?? 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}
