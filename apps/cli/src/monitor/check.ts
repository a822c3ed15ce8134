import { oneLine } from "@ralph/core/system/text";
import { checkVms } from "monitor/server/check";
import type { SettingsOptions } from "monitor/server/config/settings";
import type { Output } from "../output/output.ts";

/** Reports on each VM as soon as it answers, and gives the exit status. */
export async function check(options: SettingsOptions, output: Output, json: boolean): Promise<number> {
  const vms = await Promise.all(
    checkVms(options).map(async (pending) => {
      const vm = await pending;
      if (json) return vm;
      const verdict = vm.ok ? output.style("green", "ok    ") : output.style("red", "FAILED");
      output.line(`${verdict}  ${output.style("bold", vm.name)}: ${oneLine(vm.message, 1000)}`);
      for (const text of [...vm.notes, vm.hint]) if (text) output.line(`        ${oneLine(text, 1000)}`);
      return vm;
    }),
  );
  const ok = vms.every((vm) => vm.ok);
  if (json) output.json({ ok, config: options.configFile ?? null, vms });
  return ok ? 0 : 1;
}
