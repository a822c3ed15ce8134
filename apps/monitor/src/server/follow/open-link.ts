import type { VmSettings } from "../config/settings.ts";
import { openSshLink } from "../ssh/connect.ts";
import type { Link, LinkOptions } from "./link.ts";
import { openLocalLink } from "./local-link.ts";

export async function openLink(vm: VmSettings, options: LinkOptions): Promise<Link> {
  return vm.local ? openLocalLink(options.signal) : openSshLink(vm, options);
}
