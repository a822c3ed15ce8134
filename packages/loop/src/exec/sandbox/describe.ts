import { isolation } from "@ralph/core/sandbox/confine";
import { secretPlaces } from "@ralph/core/sandbox/machine";
import { realPath, settle } from "@ralph/core/sandbox/rules";
import { othersFolders } from "./agents.ts";
import { Policy, type SandboxRequest } from "./policy.ts";

/** With `wrap`, all but the variables is up to that command. */
export interface SandboxPreview {
  program: string;
  writable: string[];
  readOnly: string[];
  hidden: string[];
  network: "on" | "off" | string[];
  /** What the agent reaches besides. */
  agentHosts: string[];
  variables: string[];
  agentVariables: string[];
}

/** What the sandbox would allow in the checkout. It changes nothing. */
export function describeSandbox(request: SandboxRequest, agent: string): SandboxPreview {
  const { workspace, home, env } = request;
  const policy = new Policy(request);
  const { wrap } = policy.settings;
  const hosts = policy.hostsFor(undefined);
  const passed = (to?: string): string[] =>
    Object.entries(policy.variablesFor(env, to)).flatMap(([name, value]) => (env[name] === value ? name : []));
  const { rules } = settle(policy.rulesFor({ cwd: workspace.root, argv: [] }));
  const isProtected = ({ access, within }: (typeof rules)[number]): boolean =>
    access === "read" && within?.[0] === "write";
  const secrets = [...secretPlaces(home, env), ...othersFolders(request)].filter(realPath);
  const own = {
    writable: [workspace.root, policy.caches, ...policy.write, "a private temporary folder"],
    readOnly: rules.filter(isProtected).map(({ path }) => path),
    hidden: [
      ...secrets.filter((path) => !policy.write.includes(path)),
      ...policy.hide,
      "the sockets of other programs",
    ],
  };
  return {
    program: [wrap ?? isolation().program].flat().join(" "),
    ...(wrap ? { writable: [], readOnly: [], hidden: [] } : own),
    network: hosts === null ? "on" : hosts.length === 0 ? "off" : hosts,
    agentHosts: policy.hostsFor(agent)?.slice(hosts?.length) ?? [],
    variables: passed().sort(),
    agentVariables: passed(agent).filter((name) => !passed().includes(name)),
  };
}
