import { insideRoot } from "@ralph/core/system/paths";
import type { Preview } from "@ralph/loop";

type Sandbox = NonNullable<Preview["sandbox"]>;

export function sandboxJson({ readOnly, agentHosts, variables, agentVariables, ...rest }: Sandbox): object {
  return { ...rest, read_only: readOnly, agent_hosts: agentHosts, env: variables, agent_env: agentVariables };
}

const NETWORK = { on: "every host, and this machine's own ports", off: "no host" };

export function sandboxRows(sandbox: Sandbox, root: string): [label: string, text: string][] {
  const { program, writable, readOnly, hidden, network, agentHosts, variables, agentVariables } = sandbox;
  const forAgent = (names: string[]): string => (names.length > 0 ? `; for the agent also ${names.join(", ")}` : "");
  const kept = readOnly.map((path) => insideRoot(root, path) ?? path);
  const rules: [string, string][] = [
    ["Writable", `${writable.join(", ")}; but not ${kept.join(", ")}`],
    ["Hidden", hidden.join(", ")],
    [
      "Network",
      (Array.isArray(network) ? network.join(", ") : `${network}: ${NETWORK[network]}`) + forAgent(agentHosts),
    ],
  ];
  return [
    ["Sandbox", writable.length > 0 ? program : `${program} (what is writable, hidden and reachable is up to it)`],
    ...(writable.length > 0 ? rules : []),
    ["Passed", variables.join(", ") + forAgent(agentVariables)],
  ];
}
