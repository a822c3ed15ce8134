const WORKERS_LOG = /^(.*\d{8}-\d{6}-\w+-[0-9a-f]{8})\.worker-([1-9]\d{0,3})\.jsonl$/;

/** A worker of a parallel run writes to "<the run's log>.worker-2.jsonl". */
export function readOwner(name: string): { loopName: string; worker: number | undefined } {
  const [, run, worker] = name.match(WORKERS_LOG) ?? [];
  return run ? { loopName: `${run}.jsonl`, worker: Number(worker) } : { loopName: name, worker: undefined };
}

/** What a name such as "20260217-093000-build.jsonl" says. The time is taken to be in the monitor's zone. */
export function readLogName(name: string): { startedAt: number | null; mode: string | null } {
  const [, y, m, d, hour, minute, second, mode] =
    name.match(/(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)(?:-([a-z]+))?[^/]*$/i) ?? [];
  const startedAt = new Date(`${y}-${m}-${d}T${hour}:${minute}:${second}`).getTime();
  return { startedAt: y && !Number.isNaN(startedAt) ? startedAt : null, mode: mode ?? null };
}
