import type { Suite } from "../figure.ts";
import { fleet } from "../monitor/fleet.ts";
import { latency, newFile } from "../monitor/latency.ts";
import { withRig } from "../monitor/rig.ts";
import { burst, catchUp } from "../monitor/throughput.ts";

export const suite: Suite = async function* () {
  yield* withRig((rig) => latency(rig, "GNU", 2000));
  yield* withRig((rig) => latency(rig, "BusyBox", 500), { busybox: true });
  yield* withRig(newFile);
  yield* withRig(burst);
  yield* withRig(catchUp);
  yield* withRig(fleet);
};
