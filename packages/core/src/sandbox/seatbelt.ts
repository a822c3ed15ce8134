import type { Isolation } from "./isolation.ts";
import type { SettledRule } from "./rules.ts";

const quote = (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"`;

/** Each would start a program outside, or hand out a key. */
const SERVICES = ["coreservices.launchservicesd", "coreservices.appleevents", "SecurityServer", "securityd.xpc"];

/** It cannot show other text in a file's place, so such a file is hidden; nor empty a folder, so that stays read-only. */
function linesFor({ path, access, text }: SettledRule): string[] {
  const place = `(subpath ${quote(path)})`;
  const sockets = `network-outbound (remote unix-socket ${place})`;
  if (access === "write") return [`(allow file-read* file-write* ${place})`, `(allow ${sockets})`];
  if (access === "private") return [`(allow file-write* (literal ${quote(`${path}/packed-refs.lock`)}))`];
  if (access === "read" && text === undefined) return [`(deny file-write* ${place})`];
  return [`(deny file-read-data file-write* ${place})`, `(deny ${sockets})`];
}

/** macOS's `sandbox-exec`. In a profile, the last line that matches wins. */
export const seatbelt: Isolation = {
  program: "sandbox-exec",
  hasOwnLoopback: false,
  installHint: "It comes with macOS: put /usr/bin on PATH.",
  startHint: "It cannot start inside another sandbox. Start Ralph from a terminal, or set wrap under [sandbox].",
  argsFor({ rules, absent, network }) {
    const ports = network === "on" ? [] : network;
    const profile = [
      "(version 1)",
      "(allow default)",
      '(deny file-write*) (allow file-write* (subpath "/dev"))',
      "(deny signal) (allow signal (target same-sandbox))",
      `(deny appleevent-send job-creation) (deny mach-lookup ${SERVICES.map((name) => `(global-name "com.apple.${name}")`).join(" ")})`,
      "(deny network-outbound)",
      ...(network === "on"
        ? ['(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))']
        : ports.map((port) => `(allow network-outbound (remote ip "localhost:${port}"))`)),
      ...rules.flatMap(linesFor),
      // Or the folder could be renamed, with what is protected in it.
      ...rules.flatMap(({ path, isFolder }) => (isFolder ? `(deny file-write-unlink (literal ${quote(path)}))` : [])),
      ...absent.map((path) => `(deny file-write* (subpath ${quote(path)}))`),
    ];
    return ["-p", profile.join("\n")];
  },
};
