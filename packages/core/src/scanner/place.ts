import { commentFinder } from "./comments.ts";
import { CONTAINER_FILE, isConfig, SCRIPT } from "./file-role.ts";
import { purposeOf } from "./purpose.ts";
import { lineBefore, type Match, type Piece, type Purpose, REACH } from "./rules/rule.ts";
import { statementFinder } from "./statement.ts";

/** Uses that never open a path. */
const NEVER_OPENS = [
  // A key for people to read, or a list of what is allowed.
  /(?<!\b(?:if|in|not) )\b(?:description|summary|title|message|comment|help|hint|examples?|placeholder|permissions?|allow\w*|deny|exclude\w*|ignore\w*|_where)\s*[:=][^(]*$|^prefix: $|^(?:write|hide) ?= ?\[|\bBash\(/i,
  // A call that shows it.
  /\b(?:print\w*|log|warn\w*|info|debug|alert|WriteLine|\w*(?:Errorf?|Exception))!?\([^(]*$/i,
  // A block of made-up data.
  /(?:mock|fake|dummy|self_?test|#Preview).*\n/i,
  // A comparison.
  /\b(?:replace\w*|starts_?with|HasPrefix|includes|contains|match)\([^(]*$|[=!]= ?$/i,
];
const ECHO = /(?:^|\s)@?(?:echo|printf|puts|Write-\w+|(?:print|log|info|warn|error|die)\w*(?= $))\s[^>|(\n]*$/i;
const EXAMPLE = /\b(?:e\.g\.|eg[:.]|(?<![./-])example[:, ]|for instance|such as|usage:)|\bs\|$/i;
/** Words that no command has. */
const SENTENCE = /\b(?:the|an|is|are|be|was|of|your|this|that|like|must|should|will|can|not)\b(?: [a-z]+)*:? [^\s"']?$/;
/** A string that starts as a message does, or quotes an import. */
const MESSAGE = /^.\W*(?:[A-Z][a-z]+:? |[\u00c0-\uffff])(?!.*=$)|\bfrom \\?["']$/;

/** A call that takes a file, or a constant of the whole file. */
const TEST_USES =
  /\b(?:(?:open|read|load|write|exec|spawn|File)\w*|chdir|require|screenshot|sys\.path\.\w+)\([^(]*$|^(?!.*(?:HOME|CWD))[\w $]+= ?\w*\(?$/;

const CONTAINER_MANIFEST = /^(?:services| *containers?):[\s\S]*?\bimage:/m;
/** A command that runs in a container or on another machine, or a setting that is meant for one. */
const ELSEWHERE =
  /\b(?:(?:docker|podman|kubectl)\b.* (?:run|exec)|(?<![./])ssh)[ ,]|\b(?:scp|rsync|docker)\b.*:$|\bwith:\s+(?:script|target)|(?:remote|container|guest|vps|mount_?path)\w* ?[:=][^(\n]*$/i;
/** What such commands and manifests take from this machine. */
const HOST_SIDE =
  /(?:\s(?:-[vi]|--volume|--env-file)[ =]|\b(?:source|src|device|context|build|env_file|file|path)[:=][\s-]*|^(?:COPY|ADD) )["']?$/;

/** In an agent's instructions: an example, a warning, or a description of another machine. */
const NO_ORDER =
  /example|e\.g\.|❌|\b(?:never|not|don't|avoid|bad|wrong|output|ssh|scp|server|vps|vm|remote|container|docker|production|deploy\w*)\b/i;

/** Tells what each path is for. Ask in the order of the text. */
export function placeFinder(piece: Piece): (match: Match) => Purpose {
  const { file, text, isLink } = piece;
  const purpose = purposeOf(piece);
  if (isLink) return () => (purpose === "unknown" ? "runs" : purpose);
  if (purpose === "mention") return () => purpose;
  if (purpose === "instructions") return ({ index }) => (isOrder(text, index) ? purpose : "unknown");
  const inComment = commentFinder(file, text);
  const statementAt = statementFinder(text);
  const needsQuotes = purpose !== "unknown" && !(SCRIPT.test(file) || isConfig(file) || text.startsWith("#!"));
  const inContainer = CONTAINER_FILE.test(file) || (isConfig(file) && CONTAINER_MANIFEST.test(text));
  const logsIn = /^[ \t]*ssh /m.test(text);
  return ({ index, value }) => {
    if (inComment(index)) return "mention";
    const { code, lead } = statementAt(index);
    const before = lineBefore(text, index);
    const after = /.*/.exec(text.slice(index + value.length).slice(0, REACH))?.[0] ?? "";
    if (ECHO.test(code) && !lead.includes("$(") && !/\s[>|](?!&)/.test(after)) return "mention";
    if (NEVER_OPENS.some((use) => use.test(code)) || MESSAGE.test(lead)) return "mention";
    if (EXAMPLE.test(before) || SENTENCE.test(before)) return "mention";
    if (needsQuotes && !lead && !/(?<!\\)["'`>]\s*$/.test(before)) return "mention";
    const onHost = HOST_SIDE.test(code + lead) || (/^\}?:\//.test(after) && !/(?:PATH ?[:=]|\S:$)/.test(before));
    if (!onHost && (inContainer || ELSEWHERE.test(code + lead))) return "elsewhere";
    if (purpose === "test") return SCRIPT.test(file) || TEST_USES.test(code) ? purpose : "mention";
    // The variables of a script that logs in may be meant for either machine.
    if (logsIn && /^(?!.*(?:local|key))\w+=$/i.test(code)) return "unknown";
    // A page cannot open a path that it holds as data.
    return /\.(?:[jt]sx|vue|svelte)$/i.test(file) && /(?:[:,[]\s*|(?<!src| )=)$/.test(code) ? "unknown" : purpose;
  };
}

function isOrder(text: string, index: number): boolean {
  const heading = text.slice(Math.max(0, index - 10 * REACH), index).match(/^#+ .*/gm) ?? [];
  return !NO_ORDER.test(`${heading.at(-1)} ${lineBefore(text, index).replace(/\S*\/\S*/g, "")}`);
}
