import type { FleetView, VmView } from "./fleet.ts";
import { rankOf, type Triage, triage } from "./triage.ts";

export interface Panel extends VmView {
  triage: Triage;
}

/** Makes a function that gives the panels, most urgent first. It sorts a VM's loops only when they have changed. */
export function createPanelSorter(): (view: FleetView | null, dismissed: readonly string[]) => Panel[] {
  const sorted = new WeakMap<VmView["loops"], { vm: VmView["vm"]; dismissed: readonly string[]; triage: Triage }>();
  return (view, dismissed) => {
    const panels = (view?.vms ?? []).map(({ vm, loops, rows }) => {
      let known = sorted.get(loops);
      if (known?.vm !== vm || known.dismissed !== dismissed) {
        known = { vm, dismissed, triage: triage(vm, loops, dismissed) };
        sorted.set(loops, known);
      }
      return { vm, loops, rows, triage: known.triage };
    });
    return panels.sort((a, b) => rankOf(a.triage) - rankOf(b.triage));
  };
}
