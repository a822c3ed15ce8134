import type { FleetView, VmView } from "./fleet.ts";
import { rankOf, type Triage, triage } from "./triage.ts";

export interface Panel extends VmView {
  triage: Triage;
}

/** Makes a function that gives the panels, most urgent first. It sorts a VM's loops only when they have changed. */
export function createPanelSorter(): (view: FleetView | null, dismissed: readonly string[]) => Panel[] {
  const sorted = new WeakMap<
    VmView["loops"],
    { alerts: VmView["alerts"]; dismissed: readonly string[]; triage: Triage }
  >();
  return (view, dismissed) => {
    const panels = (view?.vms ?? []).map((vm) => {
      const { loops, alerts } = vm;
      let known = sorted.get(loops);
      if (known?.alerts !== alerts || known.dismissed !== dismissed) {
        known = { alerts, dismissed, triage: triage(loops, alerts, dismissed) };
        sorted.set(loops, known);
      }
      return { ...vm, triage: known.triage };
    });
    return panels.sort((a, b) => rankOf(a.triage) - rankOf(b.triage));
  };
}
