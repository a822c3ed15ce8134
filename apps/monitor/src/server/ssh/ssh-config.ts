import { existsSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { runProcess } from "@ralph/core/system/run-process";
import { oneLine } from "@ralph/core/system/text";
import type { Surroundings } from "../config/settings.ts";

/** A host's values for each keyword, in lower case. */
export type HostOptions = Map<string, string[]>;

/** `CanonicalizeHostname` makes ssh ask DNS. */
const TIMEOUT_MS = 15_000;

/** ssh runs each `Match exec` through $SHELL. With this as the shell, the command fails without being run. */
const NO_SHELL = ["/usr/bin/false", "/bin/false"].find(existsSync);

/**
 * Asks `ssh -G` what ~/.ssh/config says about a host. `given` outranks the file.
 * Without the file there is nothing to ask, and ssh need not be installed.
 */
export async function readHostOptions(
  alias: string,
  given: Record<string, string | undefined>,
  { home, env }: Surroundings,
): Promise<HostOptions> {
  const file = join(home, ".ssh/config");
  const settings = Object.entries(given).flatMap(([keyword, value]) => (value ? [[keyword, value] as const] : []));
  if (!existsSync(file)) return new Map(settings.map(([keyword, value]) => [keyword, [value]]));

  // Once any IdentityFile is named, ssh leaves out its default ones, which could not be told from the file's.
  const flags = [...settings, ["identityfile", "none"]].map(([keyword, value]) => `-o${keyword}=${quoted(value)}`);
  const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
  const { code, ending } = await runProcess({
    argv: ["ssh", "-G", "-T", "-F", file, ...flags, "--", alias],
    cwd: home,
    env: { ...env, HOME: home, SHELL: NO_SHELL },
    timeoutMs: TIMEOUT_MS,
    onStdout: (chunk) => stdout.push(chunk),
    onStderr: (chunk) => stderr.push(chunk),
  });
  if (code === 0) return optionsIn(Buffer.concat(stdout).toString(), home);
  const reason = oneLine(Buffer.concat(stderr).toString(), 400) || "ssh gave no answer";
  throw new RalphError(`~/.ssh/config cannot be read for ${alias}: ${reason}`, {
    hint:
      ending === "unstartable"
        ? "Install the OpenSSH client, which the monitor needs to read that file."
        : `Run "ssh -G ${alias}" to see what ssh makes of it.`,
  });
}

const quoted = (value: string): string => (/^\w+$/.test(value) ? value : JSON.stringify(value));

function optionsIn(printed: string, home: string): HostOptions {
  // ssh takes ~ from the account, and Ralph from $HOME.
  const account = `${userInfo().homedir}/`;
  const inHome = (value: string): string =>
    value.startsWith(account) && !value.startsWith(`${home}/`) ? join(home, value.slice(account.length)) : value;
  const options: HostOptions = new Map();
  for (const [, keyword = "", text = ""] of printed.matchAll(/^(\w+) (.*)/gm)) {
    // These lists are printed without quotes, so a space parts two files only where a path begins.
    const values = keyword.endsWith("knownhostsfile") ? text.split(/ (?=[/~])/) : [text];
    options.set(keyword, [...(options.get(keyword) ?? []), ...values.map(inHome)]);
  }
  return options;
}
