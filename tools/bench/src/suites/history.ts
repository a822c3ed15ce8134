import type { Suite } from "../figure.ts";
import { distantHistory, search } from "../monitor/history.ts";
import { withRig } from "../monitor/rig.ts";

export const suite: Suite = async function* () {
  yield* withRig(search);
  yield* withRig(distantHistory, { relayed: true });
};
