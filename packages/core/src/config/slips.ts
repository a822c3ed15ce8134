import { distance } from "fastest-levenshtein";
import { type KeyRules, sectionsOf } from "./keys.ts";

/** What an unknown key was probably meant to be. */
export interface Slip {
  meant: string;
  /** Without it, a run could spend too much, accept unchecked work, or be less confined. */
  serious: boolean;
}

const SAFEGUARD =
  /^loop\.(?:max_|pause_at_|.*_limit|.*timeout)|^gates\.(?:commands|check|timeout_seconds)$|^proof\.require$/;

/** The older tools' own names that look like ours, or hold keys that do. */
const FOREIGN =
  /^(?:stats|hats|tools|events|templates|supervisor|repoprompt|harness|watch|adapters|backpressure|robot|(?:cli|event_loop)\.idle_timeout_secs)$/;

const lastPart = (name: string): string => name.slice(name.lastIndexOf(".") + 1);

export function keySlip(section: string, key: string, rules: KeyRules): Slip | null {
  if (FOREIGN.test(section ? `${section}.${key}` : key)) return null;
  const names = [...rules.keys()];
  const isSerious = (name: string): boolean => SAFEGUARD.test(rules.get(name)?.target ?? "");
  const beside = within(section, names);
  // No other tool has this table, so each key in it is meant for Ralph.
  if (section === "proof") return { meant: nearest(key, beside, Infinity) ?? "", serious: true };
  const isLimit = /^(?:event_)?loop$/.test(section) && /^max_|limit|timeout|budget/.test(key);
  const meant =
    nearest(key, beside) ??
    (isLimit ? nearest(key, beside.filter(isSerious), Infinity) : undefined) ??
    // A line added at the top or the end of a file lands in the wrong table.
    nearest(key, section === "" ? names.filter((name) => lastPart(name) === key) : []) ??
    nearest(
      key,
      names.filter((name) => isSerious(name) && name.includes(".") && name !== "gates.check"),
    );
  return meant ? { meant, serious: isSerious(meant) || section === "sandbox" } : null;
}

/** Other tools' words for the keys of a `[[gates.check]]`. */
const CHECK_KEYS = { command: /^(?:cmd|run|script)$/, cwd: /dir|folder|root/, paths: /file|glob|include|when/ };

/** What an unknown key in a `[[gates.check]]` was probably meant to be. */
export function checkKeySlip(key: string, rules: KeyRules): string | undefined {
  const own = Object.entries(CHECK_KEYS).find(([, words]) => words.test(key))?.[0];
  // A line added at the end of the file lands in the last check.
  return nearest(key, Object.keys(CHECK_KEYS)) ?? [...rules.keys()].find((name) => lastPart(name) === key) ?? own;
}

/** `keys` are those that the unknown table holds. */
export function sectionSlip(section: string, key: string, keys: readonly string[], rules: KeyRules): Slip | null {
  if (FOREIGN.test(section ? `${section}.${key}` : key)) return null;
  if (section === "proof") return keySlip(section, key, rules);
  const safeguards = [...rules].filter(([, { target }]) => SAFEGUARD.test(target)).map(([name]) => name);
  const meant = nearest(key, within(section, [...sectionsOf(rules)]));
  if (meant) return { meant, serious: meant === "sandbox" || safeguards.some((name) => name.startsWith(`${meant}.`)) };
  const strayed = safeguards.find((name) => /\.(?:max_|commands)/.test(name) && keys.includes(lastPart(name)));
  return strayed ? { meant: strayed, serious: true } : null;
}

function within(section: string, names: readonly string[]): string[] {
  return names.filter((name) => name.slice(0, Math.max(0, name.lastIndexOf("."))) === section);
}

function nearest(
  key: string,
  names: readonly string[],
  reach = key.length < 4 ? 1 : key.length < 12 ? 2 : 3,
): string | undefined {
  return names
    .map((name) => ({ name, gap: gapBetween(key.slice(0, 80), lastPart(name)) }))
    .filter(({ gap }) => gap <= reach)
    .sort((one, other) => one.gap - other.gap)[0]?.name;
}

/** A name that lacks its first or last word, as `max_cost` does, is as near as a slip of two letters. */
function gapBetween(key: string, known: string): number {
  const isPart = key.includes("_") && (known.startsWith(key) || known.endsWith(`_${key}`));
  return Math.min(distance(key, known), isPart ? 2 : Infinity);
}
