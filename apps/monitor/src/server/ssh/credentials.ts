import { join } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { hasCode, messageOf } from "@ralph/core/system/errno";
import { readTextIfPresent } from "@ralph/core/system/files";
import { shellQuote } from "@ralph/core/system/text";
import ssh2, { type AnyAuthMethod, type ParsedKey } from "ssh2";
import { addressOf, type Hop } from "./route.ts";

const DEFAULT_KEYS = ["id_ed25519", "id_ecdsa", "id_rsa"];

/** A refused login. It is retried slowly, so that the VM does not ban this machine. */
export class LoginError extends RalphError {}

export interface Credentials {
  /** In the order to try them. */
  methods: AnyAuthMethod[];
  /** What to say when the server takes none of them. `agentFault`: why ssh-agent was of no use. */
  refusal(agentFault: string | undefined): LoginError;
}

class LockedKeyError extends RalphError {}

/** Null where the file does not exist. */
function readKey(file: string): ParsedKey | RalphError | null {
  let text: string | null;
  try {
    text = readTextIfPresent(file);
  } catch (error) {
    const reason = hasCode(error, "EACCES") ? "permission denied" : messageOf(error);
    return new RalphError(`The key ${file} cannot be read: ${reason}.`, { hint: "Check its path, owner and mode." });
  }
  if (text === null) return null;
  const key = ssh2.utils.parseKey(text);
  const unlock = `Add it to ssh-agent with "ssh-add ${shellQuote(file)}", and start the monitor where SSH_AUTH_SOCK is set.`;
  if (key instanceof Error && /passphrase/i.test(key.message)) {
    return new LockedKeyError(`The key ${file} needs a passphrase.`, { hint: unlock });
  }
  if (key instanceof Error || !key) {
    const hint = `If ssh accepts it, add it to ssh-agent, or rewrite it with "ssh-keygen -p -f ${shellQuote(file)}".`;
    return new LockedKeyError(`${file} is not a private key in a form that the monitor reads.`, { hint });
  }
  const hint = 'Name the private half, without ".pub".';
  return key.isPrivateKey() ? key : new LockedKeyError(`${file} is a public key.`, { hint });
}

/** Throws where there is nothing to log in with. */
export function gatherCredentials(hop: Hop, home: string): Credentials {
  const { user: username, password, agentSocket } = hop;
  const methods: AnyAuthMethod[] = [];
  const offered: string[] = [];
  const unusable: RalphError[] = [];

  function offerKey(file: string): void {
    const key = readKey(file);
    if (key === null && file === hop.key) {
      throw new RalphError(`The key ${file} does not exist.`, { hint: 'Mend "key:", or remove it to use ssh-agent.' });
    }
    if (key instanceof Error) unusable.push(key);
    else if (key) {
      methods.push({ type: "publickey", username, key });
      offered.push(file);
    }
  }

  // Servers allow six tries, so what was named for this VM goes first.
  if (hop.key) offerKey(hop.key);
  if (password !== undefined) {
    methods.push(
      { type: "password", username, password },
      {
        type: "keyboard-interactive",
        username,
        prompt: (_name, _instructions, _language, prompts, answer) => answer(prompts.map(() => password)),
      },
    );
    offered.push("the password");
  }
  for (const file of new Set(hop.identityFiles)) if (file !== hop.key) offerKey(file);
  if (agentSocket && (!hop.identitiesOnly || unusable.some((error) => error instanceof LockedKeyError))) {
    methods.push({ type: "agent", username, agent: agentSocket });
    offered.push("the keys in ssh-agent");
  }
  if (!hop.key && password === undefined && hop.identityFiles.length === 0) {
    for (const name of DEFAULT_KEYS) offerKey(join(home, ".ssh", name));
  }

  if (methods.length === 0) {
    const hint = 'Give the VM a "key:" or a "password:", or start ssh-agent.';
    throw unusable[0] ?? new RalphError(`There is no key or password for ${addressOf(hop)}.`, { hint });
  }
  return {
    methods,
    refusal(agentFault) {
      const causes = [unusable[0]?.message, agentFault && `ssh-agent: ${agentFault}.`].filter(Boolean);
      const login = `${hop.port === 22 ? "" : `-p ${hop.port} `}${shellQuote(`${username}@${hop.host}`)}`;
      const usual = `Check "user:" and the key or password. "ssh-copy-id ${login}" installs a key.`;
      const message = `${addressOf(hop)} refused the login as ${username}, with ${offered.join(" and ")}.`;
      return new LoginError([message, ...causes].join(" "), { hint: unusable[0]?.hint ?? usual });
    },
  };
}
