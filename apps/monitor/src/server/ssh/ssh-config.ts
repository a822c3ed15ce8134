// Not the ssh-config package: it has no Include, differs from ssh on `?`, `#` and `Match !`, and can block on nslookup.

import { userInfo } from "node:os";
import { join, resolve } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { messageOf } from "@ralph/core/system/errno";
import { readTextIfPresent } from "@ralph/core/system/files";
import { globSync } from "tinyglobby";
import { expandHome } from "../config/settings.ts";
import { matchesHostList, matchesPatterns } from "./patterns.ts";

/** A host's arguments for each keyword, in lower case. `hostname` is always there, with its tokens filled in. */
export type HostOptions = Map<string, string[]>;

interface Directive {
  keyword: string;
  args: string[];
  /** For `Include`: the directives of each file that it names. */
  included: Directive[][];
}

/** OpenSSH's own limit. */
const DEEPEST_INCLUDE = 16;
const LINE = /^\s*(\w+)(?:\s*=\s*|\s+)(.*)/;
const ARGUMENT = /#.*|(?:\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\S)+/g;
const CRITERIA_WITHOUT_ARGUMENT = ["all", "canonical", "final"];
/** Whichever of the two comes first switches the other off. */
const RIVAL: Record<string, string> = { proxyjump: "proxycommand", proxycommand: "proxyjump" };

/** Reads ~/.ssh/config. A `Match` that needs a command to be run never matches. */
export function readSshConfig(home: string): (alias: string, user: string | undefined) => HostOptions {
  const directives = readDirectives(join(home, ".ssh/config"), home, 0);
  return (alias, user) => optionsOf(directives, alias, user);
}

function readDirectives(file: string, home: string, depth: number): Directive[] {
  const hint = 'Run "ssh -G <host>" to see what ssh makes of it.';
  if (depth > DEEPEST_INCLUDE) throw new RalphError(`${file} includes itself.`, { hint });
  let text: string;
  try {
    text = readTextIfPresent(file) ?? "";
  } catch (cause) {
    throw new RalphError(`${file} cannot be read: ${messageOf(cause)}`, { hint, cause });
  }
  return text.split("\n").flatMap((line) => {
    const [, word = "", rest = ""] = line.match(LINE) ?? [];
    const keyword = word.toLowerCase();
    const args = (rest.match(ARGUMENT) ?? []).filter((arg) => !arg.startsWith("#")).map(unquote);
    const included = (keyword === "include" ? args : [])
      .map((pattern) => resolve(home, ".ssh", expandHome(pattern, home)))
      .flatMap((path) => (/[*?[]/.test(path) ? globSync(path, { cwd: home, absolute: true }).sort() : [path]))
      .map((path) => readDirectives(path, home, depth + 1));
    return args.length > 0 ? [{ keyword, args, included }] : [];
  });
}

function unquote(arg: string): string {
  return arg.replace(/\\(["'\\ ])|(["'])((?:\\.|[^\\])*?)\2/g, (_, escaped, _quote, quoted) =>
    escaped ? escaped : quoted.replace(/\\(["'\\])/g, "$1"),
  );
}

/** The first value of each keyword wins, except that every `IdentityFile` counts. */
function optionsOf(directives: readonly Directive[], alias: string, user: string | undefined): HostOptions {
  const options: HostOptions = new Map(user === undefined ? [] : [["user", [user]]]);
  const identityFiles = new Set<string>();
  let [isFinalPass, wantsFinalPass] = [false, false];
  const hostName = (): string => options.get("hostname")?.[0] ?? alias;

  /** Undefined where the monitor cannot tell. */
  function holds(criterion: string, list: string): boolean | undefined {
    if (criterion === "all") return true;
    if (criterion === "canonical" || criterion === "final") return isFinalPass;
    if (criterion === "host") return matchesHostList(list, hostName());
    if (criterion === "originalhost") return matchesHostList(list, alias);
    if (criterion !== "user" && criterion !== "localuser") return undefined;
    const name = criterion === "user" ? options.get("user")?.[0] : undefined;
    return matchesPatterns(list.split(","), name ?? userInfo().username);
  }

  function matches(args: readonly string[]): boolean {
    const words = args.flatMap((arg) => arg.match(/^(!?[a-z]+)=(.+)/i)?.slice(1) ?? arg);
    let result = true;
    for (let word = words.shift(); word; word = words.shift()) {
      const criterion = word.replace(/^!/, "").toLowerCase();
      const list = CRITERIA_WITHOUT_ARGUMENT.includes(criterion) ? "" : (words.shift() ?? "");
      wantsFinalPass ||= criterion === "final";
      if (holds(criterion, list) !== !word.startsWith("!")) result = false;
    }
    return result;
  }

  function apply(file: readonly Directive[]): void {
    let isActive = true;
    for (const { keyword, args, included } of file) {
      const [value = ""] = args;
      if (keyword === "host") isActive = matchesPatterns(args, isFinalPass ? hostName() : alias);
      else if (keyword === "match") isActive = matches(args);
      else if (!isActive || options.has(keyword) || options.has(RIVAL[keyword] ?? "")) continue;
      else if (keyword === "include") included.forEach(apply);
      else if (keyword === "identityfile") identityFiles.add(value);
      else options.set(keyword, keyword === "hostname" ? [fillTokens(value, { h: alias })] : args);
    }
  }

  apply(directives);
  options.set("hostname", [hostName().toLowerCase()]);
  isFinalPass = true;
  if (wantsFinalPass) apply(directives);
  return options.set("identityfile", [...identityFiles]);
}

/** Replaces `%h` and its like. */
export function fillTokens(text: string, tokens: Record<string, string>): string {
  return text.replace(/%(.)/g, (token, key) => (key === "%" ? key : (tokens[key] ?? token)));
}
