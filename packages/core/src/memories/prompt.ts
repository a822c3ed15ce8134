import { count } from "../system/text.ts";
import { formatMemories, formatMemory, type Memory } from "./format.ts";
import { newestFirst, readMemories } from "./read.ts";

const BYTES_PER_TOKEN = 4;

/** The newest whole memories whose Markdown fits `budgetTokens`, in file order. 0 means no limit. */
export function withinBudget(memories: readonly Memory[], budgetTokens: number): Memory[] {
  const budget = budgetTokens * BYTES_PER_TOKEN;
  if (budget === 0 || Buffer.byteLength(formatMemories(memories)) <= budget) return [...memories];
  const kept = new Set<Memory>();
  const types = new Set<string>();
  const title = formatMemories([]);
  let used = title.length + leftOutNote(memories.length).length;
  for (const memory of newestFirst(memories)) {
    const text = types.has(memory.type) ? `\n${formatMemory(memory)}` : formatMemories([memory]).slice(title.length);
    // One long memory must not crowd out all the older ones.
    if (used + Buffer.byteLength(text) > budget) continue;
    used += Buffer.byteLength(text);
    kept.add(memory);
    types.add(memory.type);
  }
  return memories.filter((memory) => kept.has(memory));
}

/** Markdown that says how many memories did not fit; "" where there are none at all. */
export function primeText(memories: readonly Memory[], budgetTokens: number): string {
  if (memories.length === 0) return "";
  const kept = withinBudget(memories, budgetTokens);
  return formatMemories(kept) + (kept.length < memories.length ? leftOutNote(memories.length - kept.length) : "");
}

export function memoriesForPrompt(projectRoot: string, budgetTokens: number): string {
  return primeText(readMemories(projectRoot).memories, budgetTokens);
}

function leftOutNote(amount: number): string {
  return `\n<!-- truncated: ${count(amount, "memory", "memories")} left out; use \`ralph tools memory search\` -->\n`;
}
