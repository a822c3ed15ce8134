import type { MonitorEvent } from "../../lib/protocol.ts";
import { kindOf } from "../../lib/row-kinds.ts";
import type { IconName } from "./icons.ts";
import type { Colour } from "./loop-status.ts";

export function colourOf({ failed, tone }: MonitorEvent): Colour {
  if (failed) return "bad";
  return tone === "heading" ? "plain" : tone;
}

const COLOUR_ICONS: Partial<Record<Colour, IconName>> = { bad: "cross", warning: "alert", good: "check" };

export function iconOf(event: MonitorEvent): IconName {
  const kind = kindOf(event);
  if (event.tone === "heading") return "loop";
  return COLOUR_ICONS[colourOf(event)] ?? (kind === "loop" || kind === "raw" ? "dot" : kind);
}
