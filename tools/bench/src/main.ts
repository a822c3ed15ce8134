// `pnpm bench [suite...]` runs the named files of `suites/`, or all of them.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import type { Figure, Suite } from "./figure.ts";

function judge({ value, unit, baseline, target }: Figure): { goal: string; met: boolean } {
  const ratio = value / baseline.value;
  if ("maxRatio" in target) return { goal: `at most ${round(target.maxRatio)}x`, met: ratio <= target.maxRatio };
  if ("minRatio" in target) return { goal: `at least ${target.minRatio}x`, met: ratio >= target.minRatio };
  if ("maxAbove" in target) {
    return { goal: `within ${target.maxAbove} ${unit}`, met: value - baseline.value <= target.maxAbove };
  }
  if ("max" in target) return { goal: `at most ${target.max} ${unit}`, met: value <= target.max };
  return { goal: `at least ${target.min} ${unit}`, met: value >= target.min };
}

const round = (value: number): string => String(Number(value.toPrecision(3)));

const available = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(/\.ts$/, ""));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : available;
console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`);
for (const name of chosen) {
  if (!available.includes(name)) throw new Error(`No suite "${name}". There are: ${available.join(", ")}.`);
  const { suite } = (await import(`./suites/${name}.ts`)) as { suite: Suite };
  console.log(`\n${name}`);
  for await (const figure of suite()) {
    const { goal, met } = judge(figure);
    const { value, unit, baseline } = figure;
    console.log(`  ${met ? "met   " : "MISSED"}  ${figure.name}: ${round(value)} ${unit}`);
    console.log(
      `          ${baseline.name}: ${round(baseline.value)} ${unit} (${round(value / baseline.value)}x; target ${goal})`,
    );
    if (!met) process.exitCode = 1;
  }
}
