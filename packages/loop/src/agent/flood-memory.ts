import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const COLLECT_EVERY_BYTES = 2 * 2 ** 20;

let uncollectedBytes = 0;
let collect: NodeJS.GCFunction | undefined;

/**
 * Each chunk of a pipe is a new buffer outside the heap, and V8 lets some 60 MB of dead ones pile up
 * before it looks. Collecting the young generation takes well under a millisecond.
 */
export function noteChunk({ length }: Buffer): void {
  uncollectedBytes += length;
  if (uncollectedBytes < COLLECT_EVERY_BYTES) return;
  uncollectedBytes = 0;
  if (!collect) {
    // A flood of lines would also make V8 grow both generations, for speed that is of no use here.
    for (const flag of ["--expose-gc", "--semi-space-growth-factor=1", "--heap-growing-percent=15"])
      setFlagsFromString(flag);
    collect = runInNewContext("gc");
  }
  collect?.({ type: "minor" });
}
