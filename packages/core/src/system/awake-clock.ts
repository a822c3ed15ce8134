// On macOS every clock of Node's runs on while the machine sleeps, so a limit would be over when the lid opens.

const BEAT_MS = 250;
/** A longer gap between two readings means that this process was asleep or stopped. */
const LONGEST_STEP_MS = 1000;

let lastReading: number | undefined;
let elapsedMs = 0;

/** A clock for time limits. It stands still while the machine sleeps, or this process is stopped. */
export function awakeMs(): number {
  const reading = performance.now();
  if (lastReading === undefined) setInterval(awakeMs, BEAT_MS).unref();
  else elapsedMs += Math.min(Math.max(0, reading - lastReading), LONGEST_STEP_MS);
  lastReading = reading;
  return elapsedMs;
}
