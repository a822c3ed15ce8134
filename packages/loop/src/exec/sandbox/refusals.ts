// A program says only that the disk is read-only or that a name is unknown. This names the cause, and the setting.
import { resolve } from "node:path";
import { listSome, oneLine } from "@ralph/core/system/text";
import { SANDBOX_REFUSED } from "../excerpt.ts";
import { isListed } from "./hosts.ts";

const NOT_WRITTEN = /read-only file system|\bEROFS\b|resource busy|\bEBUSY\b|operation not permitted/i;
const PATH_IN_LINE = [
  /(?<!\w)['‘`]((?!\w+: )[^'’`]*[/.][^'’`]*)['’`]/,
  /"((?:\.*\/|~)[^"]*)"/,
  /([^\s:'"]+): (?:read-only|device|operation)/i,
  /(\/[^\s:]+)/,
];

const NOT_REACHED =
  /ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ENETUNREACH|could(?: no|n')t (?:resolve|connect)|failed to (?:connect|resolve)|name resolution|connection refused|network is unreachable|fetch failed/i;
const HOST_IN_TEXT = [
  /(?:ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ENETUNREACH|resolve host:|lookup|dial tcp) '?([\w.-]+)(?::(\d+))?/,
  /connect to ([\w.-]+) port (\d+)/,
  /host=['"]([\w.-]+)['"], port=(\d+)/,
  /\/dev\/tcp\/([\w.-]+)\/(\d+)/,
  /https?:\/\/(?:[^\s/@]*@)?([\w.-]+)(?::(\d+))?/,
];

const firstMatch = (patterns: readonly RegExp[], text: string): RegExpExecArray | undefined =>
  patterns.map((pattern) => pattern.exec(text)).find((match) => match !== null);

export interface Failed {
  command: string;
  cwd: string;
  output: string;
  /** Null where all can be reached. */
  hosts: readonly string[] | null;
  /** By the proxy. */
  refused: Iterable<string>;
}

/** A line for the writes that the sandbox seems to have refused, and one for the hosts. */
export function explainRefusals({ command, cwd, output, hosts, refused }: Failed): string[] {
  const lines = output.split("\n").map((line) => line.slice(0, 2000));
  const paths = lines.flatMap((line) => (NOT_WRITTEN.test(line) && firstMatch(PATH_IN_LINE, line)?.[1]) || []);
  const troubles = lines.filter((line) => NOT_REACHED.test(line));
  // One that says nothing may have been told to, as `curl -s` is.
  const said =
    troubles.length > 0 || output.trim() === ""
      ? (firstMatch(HOST_IN_TEXT, troubles.join("\n")) ?? firstMatch(HOST_IN_TEXT, command))
      : undefined;
  const [, name, port] = said ?? [];
  const isUsual = !port || port === "80" || port === "443";
  const unlisted = hosts && name && !isListed(hosts, name, Number(port)) ? [isUsual ? name : `${name}:${port}`] : [];
  const line = (what: string, names: string[], setting: string): string[] =>
    names.length > 0
      ? [
          `${SANDBOX_REFUSED} ${what} ${oneLine(listSome([...new Set(names)]), 400)}. To allow that, add it to ${setting} under [sandbox].`,
        ]
      : [];
  return [
    ...line(
      "a write to",
      paths.map((path) => resolve(cwd, path)),
      "write",
    ),
    ...line("a connection to", [...refused, ...unlisted], "network"),
  ];
}
