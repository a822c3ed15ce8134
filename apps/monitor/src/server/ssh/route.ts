import { createHash } from "node:crypto";
import { hostname, userInfo } from "node:os";
import { join } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { expandHome, type Surroundings, type VmSettings } from "../config/settings.ts";
import { type HostOptions, readHostOptions } from "./ssh-config.ts";

/** One SSH server on the way to a VM, with ralph-monitor.yaml and ~/.ssh/config both applied. */
export interface Hop {
  host: string;
  port: number;
  user: string;
  /** The `key` of its entry, which must be usable. */
  key?: string;
  password?: string;
  /** From `IdentityFile`. Missing ones are passed over, as ssh does. */
  identityFiles: string[];
  /** What ssh would try, where nothing is named. */
  defaultKeys: string[];
  identitiesOnly: boolean;
  agentSocket?: string;
  /** What it is called in known_hosts. */
  knownAs: string;
  /** Off port 22, ssh also trusts a key that is recorded without the port. */
  alsoKnownAs?: string;
  knownHostsFiles: string[];
  /** Where a new key is added. Absent where ~/.ssh/config keeps none. */
  newKeysFile?: string;
  hashesNewKeys: boolean;
  acceptNew: boolean;
}

type Overrides = Partial<Pick<VmSettings, "user" | "port" | "key" | "password" | "proxyJump">>;

const MOST_HOPS = 8;
const DEFAULT_KEYS = ["id_ed25519", "id_ecdsa", "id_rsa"];
const USER_HOSTS_FILES = ["~/.ssh/known_hosts", "~/.ssh/known_hosts2"];
const GLOBAL_HOSTS_FILES = ["/etc/ssh/ssh_known_hosts", "/etc/ssh/ssh_known_hosts2"];
const DESTINATION =
  /^(?:ssh:\/\/)?(?:(?<user>.+)@)?(?:\[(?<bracketed>.+)\]|(?<host>[^:]+|.*:.*:.*))(?::(?<port>\d+))?$/;

/** The jump hosts in order, and then the VM. Read anew for each attempt, so that a fixed file takes effect. */
export function planRoute(vm: VmSettings, surroundings: Surroundings): Promise<Hop[]> {
  async function routeTo(destination: string, overrides: Overrides, depth: number): Promise<Hop[]> {
    const parts = destination.trim().match(DESTINATION)?.groups ?? {};
    const alias = parts.bracketed ?? parts.host ?? destination;
    if (depth > MOST_HOPS) {
      const hint = 'Give the jump host "ProxyJump none" in ~/.ssh/config.';
      throw new RalphError(`The jump hosts for ${vm.host} go round in a circle.`, { hint });
    }
    const port = overrides.port?.toString() ?? parts.port;
    if (Number(port) < 1 || Number(port) > 65_535) {
      const hint = 'Correct it in "host:" or "proxyJump:", or in ~/.ssh/config.';
      throw new RalphError(`The port of ${alias}, "${port}", is not a number from 1 to 65535.`, { hint });
    }
    // Where the jump hosts are settled, ssh must not find fault with those of the file.
    const given = { user: overrides.user ?? parts.user, port, proxyjump: overrides.proxyJump && "none" };
    const options = await readHostOptions(alias, given, surroundings);
    const hop = settleHop(alias, options, overrides, surroundings);
    if (vm.hostKeys) hop.acceptNew = vm.hostKeys === "accept-new";

    const jumps = overrides.proxyJump ?? options.get("proxyjump")?.join("");
    if (jumps === undefined && (options.get("proxycommand")?.[0] ?? "none") !== "none") {
      const hint = 'Use "ProxyJump" there, or "proxyJump:" in the VM\'s entry.';
      throw new RalphError(`~/.ssh/config reaches ${alias} by ProxyCommand, which the monitor does not run.`, { hint });
    }
    if (jumps === undefined || jumps.toLowerCase() === "none") return [hop];
    // As in ssh, only the first jump host is reached by its own settings.
    const routes = fillTokens(jumps, { h: hop.host, n: alias, p: `${hop.port}`, r: hop.user })
      .split(",")
      .map((jump, index) => routeTo(jump, { proxyJump: index > 0 ? "none" : undefined }, depth + 1));
    const before = (await Promise.all(routes)).flat();
    for (const jump of before) if (overrides.key) jump.identityFiles.push(overrides.key);
    return [...before, hop];
  }

  return routeTo(vm.host ?? "", vm, 0);
}

function settleHop(
  alias: string,
  options: HostOptions,
  { key, password }: Overrides,
  { home, env }: Surroundings,
): Hop {
  const option = (keyword: string): string | undefined => options.get(keyword)?.[0];
  const isOn = (keyword: string): boolean => /^(?:yes|true)$/i.test(option(keyword) ?? "");
  const host = option("hostname") ?? alias.toLowerCase();
  const port = Number(option("port") ?? 22);
  const user = option("user") ?? userInfo().username;
  const keyAlias = option("hostkeyalias")?.toLowerCase();
  // ssh fills in the tokens of every other path itself.
  const withTokens = (text: string): string =>
    text.replace(/\$\{(\w+)\}|%./g, (token, variable) =>
      variable ? (env[variable] ?? token) : fillTokens(token, pathTokens({ host, port, user }, alias, keyAlias, home)),
    );
  const paths = (keyword: string, usual: string[] = []): string[] =>
    (options.get(keyword) ?? usual)
      .filter((text) => text.toLowerCase() !== "none")
      .map((text) => expandHome(text, home));
  const identityFiles = paths("identityfile").map(withTokens);

  const agent = option("identityagent") ?? "SSH_AUTH_SOCK";
  const agentVariable = agent.match(/^(?:\$|(?=SSH_AUTH_SOCK$))(\w+)$/)?.[1];
  const namesNothing = !key && password === undefined && identityFiles.length === 0;
  const userHostsFiles = paths("userknownhostsfile", USER_HOSTS_FILES);
  return {
    host,
    port,
    user,
    key,
    password,
    identityFiles,
    defaultKeys: namesNothing ? DEFAULT_KEYS.map((name) => join(home, ".ssh", name)) : [],
    identitiesOnly: isOn("identitiesonly"),
    agentSocket: (agentVariable ? env[agentVariable] : paths("identityagent")[0]) || undefined,
    knownAs: keyAlias ?? (port === 22 ? host : `[${host}]:${port}`),
    alsoKnownAs: keyAlias || port === 22 ? undefined : host,
    knownHostsFiles: [...userHostsFiles, ...paths("globalknownhostsfile", GLOBAL_HOSTS_FILES)],
    newKeysFile: userHostsFiles[0] === "/dev/null" ? undefined : userHostsFiles[0],
    hashesNewKeys: isOn("hashknownhosts"),
    acceptNew: option("stricthostkeychecking")?.toLowerCase() === "accept-new",
  };
}

/** Replaces `%h` and its like. */
function fillTokens(text: string, tokens: Record<string, string>): string {
  return text.replace(/%(.)/g, (token, key) => (key === "%" ? key : (tokens[key] ?? token)));
}

/** The TOKENS of ssh_config(5) that a path may hold. */
function pathTokens(
  { host, port, user }: Pick<Hop, "host" | "port" | "user">,
  alias: string,
  keyAlias: string | undefined,
  home: string,
): Record<string, string> {
  const { uid, username } = userInfo();
  const here = hostname();
  const C = createHash("sha1").update(`${here}${host}${port}${user}`).digest("hex");
  const L = here.replace(/\..*/, "");
  return {
    C,
    d: home,
    h: host,
    i: `${uid}`,
    k: keyAlias ?? alias,
    L,
    l: here,
    n: alias,
    p: `${port}`,
    r: user,
    u: username,
  };
}

export function addressOf({ host, port }: Hop): string {
  return port === 22 ? host : `${host} port ${port}`;
}
