import { renameSync } from "node:fs";
import type { Problem } from "../errors.ts";
import { writeJsonAtomic } from "../system/atomic-write.ts";
import { corruptCopyPath } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { readRegistry, registryFile, toRecord } from "./registry.ts";

interface RegistryChange {
  /** The id of an entry to take out. */
  remove?: string;
  add?: object;
}

/** Changes loops.json under its lock. Every write also drops the stale entries. */
export function updateRegistry(projectRoot: string, { remove, add }: RegistryChange): Promise<Problem[]> {
  const path = registryFile(projectRoot);
  return withLock(path, () => {
    const problems: Problem[] = [];
    let registry: ReturnType<typeof readRegistry> = { loops: [] };
    try {
      registry = readRegistry(projectRoot);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      const copy = corruptCopyPath(path);
      renameSync(path, copy);
      problems.push({ path, message: `${path} was corrupt, and was set aside as ${copy}.` });
    }
    const kept = registry.loops.filter((entry) => {
      const record = toRecord(projectRoot, entry);
      return record?.process && record.id !== remove;
    });
    if (add || kept.length < registry.loops.length) {
      writeJsonAtomic(path, { ...registry, loops: add ? [...kept, add] : kept }, { durable: false });
    }
    return problems;
  });
}
