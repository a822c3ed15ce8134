import { RalphError } from "@ralph/core/errors";
import { hasCode, messageOf } from "@ralph/core/system/errno";
import { readTextIfPresent } from "@ralph/core/system/files";
import { shellQuote } from "@ralph/core/system/text";
import ssh2, { type AnyAuthMethod, type AuthHandlerMiddleware, type BaseAgent, type ParsedKey } from "ssh2";
import { addressOf, type Hop } from "./route.ts";

/** A refused login. It is retried slowly, so that the VM does not ban this machine. */
export class LoginError extends RalphError {}

export interface Credentials {
  /** Gives ssh2 one way to log in after the other. */
  nextMethod: AuthHandlerMiddleware;
  /** What to say when the server takes none of them. `agentFault`: why ssh-agent was of no use. */
  refusal(agentFault: string | undefined): LoginError;
}

/** A key that cannot sign here, though ssh-agent may hold it. */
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
  return key;
}

/** ssh-agent, with its keys put in order by `rank`. Those that it gives no rank are left out. */
function rankedAgent(socket: string, rank: (key: ParsedKey) => number | undefined): BaseAgent<ParsedKey> {
  return new (class extends ssh2.OpenSSHAgent {
    override getIdentities(done: (error?: Error | null, keys?: ParsedKey[]) => void): void {
      super.getIdentities((error, keys = []) => {
        const ranked = (keys as ParsedKey[]).filter((key) => rank(key) !== undefined);
        done(
          error,
          ranked.sort((a, b) => (rank(a) ?? 0) - (rank(b) ?? 0)),
        );
      });
    }
  })(socket);
}

/** Throws where a key was meant to be used, and cannot be. */
export function gatherCredentials(hop: Hop): Credentials {
  const { user: username, password, agentSocket } = hop;
  const methods: AnyAuthMethod[] = [];
  const offered: string[] = [];
  const unusable: RalphError[] = [];
  const triedBeforeAgent: ParsedKey[] = [];
  /** The public halves of the keys that only ssh-agent can sign with. Null where that half is not to be had. */
  const wantedOfAgent: (ParsedKey | null)[] = [];

  function offerKey(file: string): void {
    const key = readKey(file);
    if (key === null && file === hop.key) {
      throw new RalphError(`The key ${file} does not exist.`, {
        hint: 'Correct "key:", or remove it to use ssh-agent.',
      });
    }
    if (key === null || key instanceof Error) {
      const half = readKey(`${file}.pub`);
      if (key) unusable.push(key);
      if (half && !(half instanceof Error)) wantedOfAgent.push(half);
      else if (key instanceof LockedKeyError) wantedOfAgent.push(null);
    } else if (key.isPrivateKey()) {
      methods.push({ type: "publickey", username, key });
      offered.push(file);
      if (!hop.defaultKeys.includes(file)) triedBeforeAgent.push(key);
    } else {
      unusable.push(new RalphError(`${file} is a public key.`, { hint: 'Name the private half, without ".pub".' }));
      wantedOfAgent.push(key);
    }
  }

  function rankInAgent(key: ParsedKey): number | undefined {
    const isSame = (other: ParsedKey | null): boolean => other?.getPublicSSH().equals(key.getPublicSSH()) === true;
    if (wantedOfAgent.some(isSame)) return 0;
    return triedBeforeAgent.some(isSame) || (hop.identitiesOnly && !wantedOfAgent.includes(null)) ? undefined : 1;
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
  const agentsTurn = methods.length;
  for (const file of hop.defaultKeys) if (!hop.identityFiles.includes(file)) offerKey(file);
  if (agentSocket && (!hop.identitiesOnly || wantedOfAgent.length > 0)) {
    methods.splice(agentsTurn, 0, { type: "agent", username, agent: rankedAgent(agentSocket, rankInAgent) });
    offered.push("the keys in ssh-agent");
  }
  if (methods.length === 0 && unusable[0]) throw unusable[0];

  let allowed: string[] | null = null;
  let tried: AnyAuthMethod | undefined;
  return {
    nextMethod(methodsLeft, _isPartial, next) {
      // As ssh does: "none" costs no try, has the server name its methods, and is all that some servers ask for.
      if (methodsLeft === null) return next({ type: "none", username });
      allowed = methodsLeft;
      const index = methods.findIndex(({ type }) => methodsLeft.includes(type === "agent" ? "publickey" : type));
      // After ssh-agent, ssh2 gives the list from before, though the server may now want a password too.
      tried = index >= 0 || tried?.type === "agent" ? methods.splice(Math.max(index, 0), 1)[0] : undefined;
      next(tried ?? (false as never));
    },
    refusal(agentFault) {
      if (offered.length === 0) {
        const hint = 'Give the VM a "key:" or a "password:", or start ssh-agent.';
        return new LoginError(`There is no key or password for ${addressOf(hop)}.`, { hint });
      }
      const takesNoPassword = password !== undefined && allowed?.every((method) => method === "publickey");
      const causes = [
        takesNoPassword && "It takes only keys.",
        unusable[0]?.message,
        agentFault && `ssh-agent: ${agentFault}.`,
      ].filter(Boolean);
      const login = `${hop.port === 22 ? "" : `-p ${hop.port} `}${shellQuote(`${username}@${hop.host}`)}`;
      const usual = `Check "user:" and the key or password. "ssh-copy-id ${login}" installs a key.`;
      const message = `${addressOf(hop)} refused the login as ${username}, with ${offered.join(" and ")}.`;
      return new LoginError([message, ...causes].join(" "), { hint: unusable[0]?.hint ?? usual });
    },
  };
}
