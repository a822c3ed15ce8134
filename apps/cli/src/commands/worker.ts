import { hostname } from "node:os";
import { oneLine } from "@ralph/core/system/text";
import { RunControl, serveFleet } from "@ralph/loop";
import { defineCommand } from "../command.ts";
import { RunView } from "../run/narration.ts";
import { obeySignals } from "../run/signals.ts";
import { countFlag, repeatableFlag, textFlag } from "../usage/flags.ts";
import { VERSION } from "../version.ts";

export const command = defineCommand({
  options: (parser) =>
    parser.options({
      fleet: { ...textFlag("The Temporal server's host and port"), demandOption: true },
      slots: countFlag("slots", "How many tasks at once; 1 by default"),
      repo: repeatableFlag("Work only on this repository"),
      name: textFlag("What status and reports call it; the host's name by default"),
    }),
  examples: [["$0 worker --fleet temporal.example:7233 --slots 4", "Do four tasks at a time"]],
  async run({ fleet: address, slots = 1, repo = [], name = hostname(), verbose }, { home, env, ralphArgv, output }) {
    const view = new RunView(output, { verbosity: verbose ? "verbose" : "normal", live: false });
    const control = new RunControl();
    obeySignals(control);
    const machine = { home, env, ralphArgv, control, listener: view.take };
    await serveFleet({
      ...machine,
      fleet: { address, version: VERSION },
      name: oneLine(name, 60),
      slots,
      repositories: repo,
    });
  },
});
