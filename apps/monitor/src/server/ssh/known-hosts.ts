import { createHash, createHmac, randomBytes } from "node:crypto";
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { hasCode, messageOf } from "@ralph/core/system/errno";
import { readTextIfPresent } from "@ralph/core/system/files";
import { shellQuote } from "@ralph/core/system/text";
import type { ServerHostKeyAlgorithm } from "ssh2";
import { matchesHostList } from "./patterns.ts";
import { addressOf, type Hop } from "./route.ts";

interface KnownKey {
  type: string;
  key: Buffer;
  marker: string | undefined;
  file: string;
  line: number;
}

const ALGORITHMS: ServerHostKeyAlgorithm[] = [
  "ssh-ed25519",
  "ecdsa-sha2-nistp256",
  "ecdsa-sha2-nistp384",
  "ecdsa-sha2-nistp521",
  "rsa-sha2-512",
  "rsa-sha2-256",
  "ssh-rsa",
];

/** As for ssh, a file that cannot be read knows of no host. */
function readKnownHosts(file: string): string {
  try {
    return readTextIfPresent(file) ?? "";
  } catch (error) {
    if (hasCode(error, "EACCES", "EISDIR")) return "";
    throw error;
  }
}

/** The lines of known_hosts that speak of this name. */
function knownKeysOf(knownAs: string | undefined, files: readonly string[]): KnownKey[] {
  if (knownAs === undefined) return [];
  return files.flatMap((file) =>
    readKnownHosts(file)
      .split("\n")
      .flatMap((text, index) => {
        const fields = text.trim().split(/\s+/);
        const marker = fields[0]?.startsWith("@") ? fields.shift() : undefined;
        const [names = "", type, key] = fields;
        if (names.startsWith("#") || !type || !key || !namesHost(names, knownAs)) return [];
        return [{ type, key: Buffer.from(key, "base64"), marker, file, line: index + 1 }];
      }),
  );
}

function namesHost(names: string, host: string): boolean {
  if (!names.startsWith("|1|")) return matchesHostList(names, host);
  return names === hashName(host, Buffer.from(names.split("|")[2] ?? "", "base64"));
}

function hashName(host: string, salt: Buffer): string {
  return `|1|${salt.toString("base64")}|${createHmac("sha1", salt).update(host).digest("base64")}`;
}

/** Known types first: otherwise a server with several keys may show one that was never recorded. */
export function hostKeyAlgorithms({ knownAs, alsoKnownAs, knownHostsFiles }: Hop): ServerHostKeyAlgorithm[] {
  const exact = knownKeysOf(knownAs, knownHostsFiles).filter(({ marker }) => !marker);
  const known = exact.length > 0 ? exact : knownKeysOf(alsoKnownAs, knownHostsFiles);
  const isKnown = (algorithm: string): boolean =>
    known.some(({ type, marker }) => !marker && type === algorithm.replace(/^rsa-.*/, "ssh-rsa"));
  return ALGORITHMS.toSorted((a, b) => Number(isKnown(b)) - Number(isKnown(a)));
}

/** Throws unless `key` may be trusted. Gives a sentence for the user where it recorded a new key. */
export function verifyHostKey(hop: Hop, key: Buffer): string | null {
  // Read again: another VM behind the same jump host may have recorded it during the handshake.
  const known = knownKeysOf(hop.knownAs, hop.knownHostsFiles);
  const withoutPort = knownKeysOf(hop.alsoKnownAs, hop.knownHostsFiles);
  const type = key.toString("latin1", 4, 4 + key.readUInt32BE(0));
  const shown = `${type} SHA256:${createHash("sha256").update(key).digest("base64").replace(/=+$/, "")}`;
  const where = ({ file, line }: KnownKey): string => `${file}, line ${line}`;

  const revoked = [...known, ...withoutPort].find((entry) => entry.marker === "@revoked" && entry.key.equals(key));
  if (revoked) {
    throw new RalphError(`The host key of ${addressOf(hop)} (${shown}) is revoked in ${where(revoked)}.`, {
      hint: "Give the machine a new host key, and record that one.",
    });
  }
  const recorded = known.filter((entry) => !entry.marker);
  if (recorded.some((entry) => entry.key.equals(key))) return null;
  if (recorded[0]) {
    const forget = `ssh-keygen -f ${shellQuote(recorded[0].file)} -R ${shellQuote(hop.knownAs)}`;
    throw new RalphError(
      `The host key of ${addressOf(hop)} has changed: it is now ${shown}, not the one in ${where(recorded[0])}.`,
      { hint: `Someone may be posing as it. If you rebuilt the machine, forget the old key: ${forget}` },
    );
  }
  if (withoutPort.some((entry) => !entry.marker && entry.key.equals(key))) return null;

  const file = hop.newKeysFile;
  const unknown = `The host key of ${addressOf(hop)} is unknown: ${shown}.`;
  if (!file) {
    const hint =
      'Remove its "UserKnownHostsFile" from ~/.ssh/config: with no record, a changed key could not be noticed.';
    throw new RalphError(unknown, { hint });
  }
  if (!hop.acceptNew) {
    const certificates = [...known, ...withoutPort].some(({ marker }) => marker === "@cert-authority");
    const hint =
      `${certificates ? "The monitor cannot check host certificates. " : ""}` +
      `Compare it with "ssh-keygen -lf /etc/ssh/ssh_host_${type.match(/ed25519|ecdsa|rsa/)?.[0]}_key.pub" on the machine. ` +
      `Then record it in ${file}: run "ralph monitor --check --accept-new", or set "hostKeys: accept-new" for the VM.`;
    throw new RalphError(unknown, { hint });
  }
  const name = hop.hashesNewKeys ? hashName(hop.knownAs, randomBytes(20)) : hop.knownAs;
  record(file, `${name} ${type} ${key.toString("base64")}`);
  return `Recorded the host key of ${addressOf(hop)} in ${file}: ${shown}.`;
}

function record(file: string, line: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    const lineEnd = /[^\n]$/.test(readTextIfPresent(file) ?? "") ? "\n" : "";
    appendFileSync(file, `${lineEnd}${line}\n`, { mode: 0o600 });
  } catch (cause) {
    const hint = "Check its owner and its mode.";
    throw new RalphError(`A host key cannot be recorded in ${file}: ${messageOf(cause)}`, { hint, cause });
  }
}
