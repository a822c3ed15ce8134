import { oneLine } from "@ralph/core/system/text";
import { checkVms } from "monitor/server/check";
import type { SettingsOptions } from "monitor/server/config/settings";
import { hanging } from "../output/hanging.ts";
import type { Output } from "../output/output.ts";

const INDENT = 8;

/** Reports on each VM as soon as it answers, and gives the exit status. */
export async function check(options: SettingsOptions, output: Output, json: boolean): Promise<number> {
  const vms = await Promise.all(
    checkVms(options).map(async (pending) => {
      const vm = await pending;
      if (json) return vm;
      const verdict = vm.ok ? output.style("green", "ok    ") : output.style("red", "FAILED");
      output.line(`${verdict}  ${hanging(output, INDENT, oneLine(`${vm.name}: ${vm.message}`, 1000))}`);
      const notes = vm.notes.map((note) => hanging(output, INDENT, oneLine(note, 1000)));
      // A hint is not wrapped, so that its commands can be copied.
      for (const text of [...notes, vm.hint && oneLine(vm.hint, 1000)])
        if (text) output.line(" ".repeat(INDENT) + text);
      return vm;
    }),
  );
  const ok = vms.every((vm) => vm.ok);
  if (json) output.json({ ok, config: options.configFile ?? null, vms });
  return ok ? 0 : 1;
}
