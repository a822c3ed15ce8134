export type { Memory, MemoryType } from "./memories/format.ts";
export { type MemoryFilter, readMemories } from "./memories/read.ts";
