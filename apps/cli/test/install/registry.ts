import { execFileSync } from "node:child_process";
import { expect } from "vitest";

/** The limit for a test that downloads packages. It only catches hangs. */
export const WITH_DOWNLOADS = { timeout: 1_500_000 };

const setting = (name) => execFileSync("npm", ["config", "get", name], { encoding: "utf8", stdio: "pipe" }).trim();

/** All that a sandbox is told of this machine: where npm finds packages, and whom it trusts for that. */
function registrySettings() {
  const cafile = setting("cafile");
  return {
    npm_config_registry: setting("registry"),
    npm_config_cafile: cafile === "null" ? undefined : cafile,
    NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  };
}

/** Runs a command that may use the registry. It must succeed, and what it printed names no host. */
export async function withRegistry(project, argv, env = {}) {
  const settings = registrySettings();
  const { code, stdout, all } = await project.spawn(argv, { env: { ...settings, ...env } }).finished;
  const { hostname } = new URL(settings.npm_config_registry);
  const withoutHosts = (text) => text.replace(/https?:\/\/\S+/g, "<url>").replaceAll(hostname, "<registry>");
  expect(code, withoutHosts(all)).toBe(0);
  return { stdout: withoutHosts(stdout), all: withoutHosts(all) };
}
