import { RalphError } from "@ralph/core/errors";
import { hasCode, messageOf } from "@ralph/core/system/errno";
import { addressOf, type Hop } from "./route.ts";

/** Puts a failure of the network or of ssh2 in words, with a remedy. */
export function explainConnection(cause: unknown, hop: Hop): RalphError {
  if (cause instanceof RalphError) return cause;
  const address = addressOf(hop);
  const text = messageOf(cause);
  const say = (message: string, hint: string): RalphError => new RalphError(message, { hint, cause });
  const isItUp = "Check that the machine is up, and that no firewall is in the way.";

  if (hasCode(cause, "ENOTFOUND", "EAI_AGAIN")) {
    return say(`The name ${hop.host} was not found.`, 'Check the spelling of "host:", and your DNS or VPN.');
  }
  if (hasCode(cause, "ECONNREFUSED") || /Connection refused/i.test(text)) {
    return say(`${address} refused the connection.`, 'Start sshd on it, or correct "port:".');
  }
  if (hasCode(cause, "EHOSTUNREACH", "ENETUNREACH")) return say(`There is no route to ${address}.`, isItUp);
  if (/Keepalive/.test(text)) return say(`${address} has stopped answering.`, isItUp);
  if (hasCode(cause, "ETIMEDOUT") || /Timed out/.test(text)) return say(`${address} does not answer.`, isItUp);
  if (/Channel open failure/.test(text)) {
    const hint = 'The jump host must reach it, and have "AllowTcpForwarding yes".';
    return say(`The jump host cannot connect to ${address}: ${text.replace(/^.*failure: /, "")}.`, hint);
  }
  if (/Handshake failed/.test(text)) {
    return say(
      `${address} shares no algorithm with the monitor: ${text}.`,
      "Allow OpenSSH's default algorithms on it.",
    );
  }
  return say(
    `The connection to ${address} was lost (${text}).`,
    'If this goes on, check that "port:" is the SSH port, and read the log of sshd.',
  );
}

/** Why SFTP did not start on a connection that is otherwise sound. */
export function explainSftp(cause: unknown, hop: Hop): RalphError {
  if (/Packet length|packet type|VERSION packet/.test(messageOf(cause))) {
    return new RalphError(`The shell of ${hop.user} on ${addressOf(hop)} prints text at login, which breaks SFTP.`, {
      hint: 'Make its start-up files (~/.bashrc) print only in interactive shells, or set "Subsystem sftp internal-sftp" in sshd_config.',
      cause,
    });
  }
  return new RalphError(`${addressOf(hop)} does not offer SFTP (${messageOf(cause)}).`, {
    hint: 'Add "Subsystem sftp internal-sftp" to its sshd_config. For Dropbear, install openssh-sftp-server.',
    cause,
  });
}
