import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { resolveWorkspace } from "@ralph/core/workspace";
import { CONFIG_NAME, expandHome, type SettingsOptions } from "monitor/server/config/settings";
import { defineCommand } from "../command.ts";
import { countFlag, textFlag, wantsJson, withJsonFlags } from "../usage/flags.ts";

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(parser)
      .option("config", textFlag(`The VMs to follow (default: ${CONFIG_NAME}, here or at the project's root)`))
      .option("port", countFlag("port", "The page's port (default: 4020; 0 picks a free one)", 0))
      .option("host", textFlag("The address to listen on (default: 127.0.0.1). There is no login"))
      .option("watch-dir", textFlag("This machine's folder of logs (default: /tmp/ralph)"))
      .option("check", { type: "boolean", describe: "Try each VM, say what is wrong, and exit" })
      .option("accept-new", { type: "boolean", describe: "Record unknown host keys. A changed key is still refused" }),
  examples: [
    ["$0 monitor", "Serve the page on http://127.0.0.1:4020"],
    ["$0 monitor --check", "Find out why a VM does not connect"],
    ["$0 monitor --watch-dir ./logs", "Follow the logs in another folder"],
  ],

  async run(args, { cwd, home, env, output }) {
    if ((args.port ?? 0) > 65_535) {
      throw new RalphError(`--port needs a port number, not "${args.port}".`, { hint: "The highest is 65535." });
    }
    const absolute = (path: string | undefined): string | undefined =>
      path ? resolve(cwd, expandHome(path, home)) : undefined;
    const options: SettingsOptions = {
      home,
      env: { ...env, RALPH_STREAM_DIR: absolute(env.RALPH_STREAM_DIR) },
      configFile: absolute(args.config) ?? findConfig(cwd),
      port: args.port,
      // An empty address would mean every address.
      host: args.host || undefined,
      watchDir: absolute(args.watchDir),
      acceptNewHostKeys: args.acceptNew,
    };
    const json = wantsJson(args);
    if (!json) {
      const { configFile } = options;
      output.line(
        output.style("dim", `Config: ${configFile ?? `none (no ${CONFIG_NAME} here), so this machine alone`}`),
      );
    }
    return args.check
      ? (await import("../monitor/check.ts")).check(options, output, json)
      : (await import("../monitor/serve.ts")).serve(options, output, json);
  },
});

function findConfig(cwd: string): string | undefined {
  return [cwd, resolveWorkspace(cwd).root]
    .flatMap((folder) => [join(folder, CONFIG_NAME), join(folder, CONFIG_NAME.replace(/yaml$/, "yml"))])
    .find(existsSync);
}
