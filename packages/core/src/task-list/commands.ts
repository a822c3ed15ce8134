/** The inside of a text that is one code span; any other text as it is. */
export function withoutCodeMarks(text: string): string {
  const span = leadingSpan(text);
  return span && span.rest === "" ? span.code : text;
}

function leadingSpan(text: string): { code: string; rest: string } | null {
  const ticks = /^`+/.exec(text)?.[0];
  const close = ticks ? text.indexOf(ticks, ticks.length) : -1;
  if (!ticks || close < 0) return null;
  return { code: text.slice(ticks.length, close).trim(), rest: text.slice(close + ticks.length).trim() };
}

const PASSES = /^(?:(?:should |must |all |both )?(?:pass(?:es)?|succeeds?|exits? (?:with )?0|(?:is|are) green))?\.?$/i;
const EXPECTS_FAILURE = /\b(?:fails?|nothing|no match(?:es)?|not found|non-?zero|exits? (?:with )?(?:code )?[1-9])/i;
const OPENS_SENTENCE =
  /^(?:\p{Lo}|\p{Lu}\p{Ll}+(?:\.?$| \p{Ll}+(?:$|\.$|[ ,]))|(?:the|an?|that|all|it|no|none|each|every|manual|manually|by)(?:$| ))/u;
const SHELL_SYNTAX = /[|&<>$=;]| -/;
const VERB = / (?:is|are|can|should|must|pass|passes|works|returns|shows|exists|succeeds)(?:$|\.$| )/;

/** Judges a text that does not start with a code span, by what stands outside its quotes. */
function isProse(text: string): boolean {
  if (OPENS_SENTENCE.test(text)) return true;
  const unquoted = text.replace(/`[^`]*`|"[^"]*"|'[^']*'/g, "x");
  return !SHELL_SYNTAX.test(unquoted) && (VERB.test(unquoted) || text.includes("`"));
}

/** Tells commands from prose: "Verify: the page loads" must never reach a shell. `complete` means that it says no more. */
export function readCommands(value: string): { commands: string[]; complete: boolean } {
  const commands: string[] = [];
  let rest = value.replace(/^run (?=`)/i, "");
  for (let span = leadingSpan(rest); span?.code; span = leadingSpan(rest)) {
    commands.push(span.code);
    rest = span.rest.replace(/^(?:,? ?(?:and|then)|&&|[,;]) ?(?=`)/i, "");
  }
  if (commands.length === 0) {
    return isProse(value) ? { commands: [], complete: false } : { commands: [value], complete: true };
  }
  if (PASSES.test(rest)) return { commands, complete: true };
  // "`node add.js` prints 3" has a command to run. "`total()` is 3" and "`grep TODO` finds nothing" have none.
  const runnable = commands.every((code) => /^(?:\.\/|[\w./=-]+ )/.test(code)) && !EXPECTS_FAILURE.test(rest);
  return { commands: runnable ? commands : [], complete: false };
}
