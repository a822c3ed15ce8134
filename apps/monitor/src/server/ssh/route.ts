import { userInfo } from "node:os";
import { join } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { expandHome, type Surroundings, type VmSettings } from "../config/settings.ts";
import { readSshConfig } from "./ssh-config.ts";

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
  identitiesOnly: boolean;
  agentSocket?: string;
  /** What it is called in known_hosts. */
  knownAs: string;
  /** A new key is added to the first. */
  knownHostsFiles: [string, ...string[]];
  acceptNew: boolean;
}

type Overrides = Partial<Pick<VmSettings, "user" | "port" | "key" | "password" | "proxyJump">>;

const MOST_HOPS = 8;
const DESTINATION =
  /^(?:ssh:\/\/)?(?:(?<user>.+)@)?(?:\[(?<bracketed>.+)\]|(?<host>[^:]+|.*:.*:.*))(?::(?<port>\d+))?$/;

/** The jump hosts in order, and then the VM. Read anew for each attempt, so that a mended file takes effect. */
export function planRoute(vm: VmSettings, { home, env }: Surroundings): Hop[] {
  const optionsFor = readSshConfig(home);

  function routeTo(destination: string, overrides: Overrides, depth: number): Hop[] {
    const parts = destination.trim().match(DESTINATION)?.groups ?? {};
    const alias = parts.bracketed ?? parts.host ?? destination;
    if (depth > MOST_HOPS) {
      const hint = 'Give the jump host "ProxyJump none" in ~/.ssh/config.';
      throw new RalphError(`The jump hosts for ${vm.host} go round in a circle.`, { hint });
    }
    const all = optionsFor(alias, overrides.user ?? parts.user);
    const option = (keyword: string): string | undefined => all(keyword)[0];
    const host = (option("hostname")?.replaceAll("%h", alias) ?? alias).toLowerCase();
    const port = overrides.port ?? Number(parts.port ?? option("port") ?? 22);
    const user = option("user") ?? userInfo().username;
    const tokens: Record<string, string> = { d: home, h: host, n: alias, p: `${port}`, r: user, "%": "%" };
    const path = (text: string): string =>
      expandHome(text, home).replace(/%(.)/g, (token, key) => tokens[key] ?? token);
    const [userHosts = join(home, ".ssh/known_hosts"), ...moreHosts] = all("userknownhostsfile").map(path);
    const agent = option("identityagent")?.replace(
      /^(?:\$\{?(\w+)\}?|(SSH_AUTH_SOCK))$/,
      (_, a, b) => env[a ?? b] ?? "",
    );

    const hop: Hop = {
      host,
      port,
      user,
      key: overrides.key,
      password: overrides.password,
      identityFiles: all("identityfile").map(path),
      identitiesOnly: option("identitiesonly")?.toLowerCase() === "yes",
      agentSocket: agent === "none" ? undefined : path(agent ?? env.SSH_AUTH_SOCK ?? "") || undefined,
      knownAs: option("hostkeyalias") ?? (port === 22 ? host : `[${host}]:${port}`),
      knownHostsFiles: [userHosts, ...moreHosts, option("globalknownhostsfile") ?? "/etc/ssh/ssh_known_hosts"],
      acceptNew: (vm.hostKeys ?? option("stricthostkeychecking")?.toLowerCase()) === "accept-new",
    };

    const jumps = overrides.proxyJump ?? (all("proxyjump").join("") || undefined);
    if (jumps === undefined && (option("proxycommand") ?? "none") !== "none") {
      const hint = 'Use "ProxyJump" there, or "proxyJump:" in the VM\'s entry.';
      throw new RalphError(`~/.ssh/config reaches ${alias} by ProxyCommand, which the monitor does not run.`, { hint });
    }
    if (jumps === undefined || jumps === "none") return [hop];
    // As in ssh, only the first jump host is reached by its own settings.
    const before = jumps
      .split(",")
      .flatMap((jump, index) => routeTo(jump, { proxyJump: index > 0 ? "none" : undefined }, depth + 1));
    // A jump host with no key of its own is offered the VM's.
    for (const jump of before) if (overrides.key) jump.identityFiles.push(overrides.key);
    return [...before, hop];
  }

  return routeTo(vm.host ?? "", vm, 0);
}

export function addressOf({ host, port }: Hop): string {
  return port === 22 ? host : `${host} port ${port}`;
}
