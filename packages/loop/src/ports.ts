import type { LoopEvent } from "@ralph/agents/loop-events";

export type Listener = (event: LoopEvent) => void;
