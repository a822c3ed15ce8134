import { type Browser, chromium } from "playwright-core";

/** Keeps Chromium's own services off the network, and lets no name but localhost resolve. */
const OFFLINE_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
];

/** Starts the system's Chromium, headless, with an empty profile and `home` as its home folder. */
export function launchBrowser(executablePath: string, home: string): Promise<Browser> {
  return chromium.launch({
    executablePath,
    args: [...OFFLINE_FLAGS, "--disable-lcd-text"],
    env: { HOME: home, PATH: "/usr/bin:/bin" },
  });
}
