export * from "./errors.ts";
export * from "./events.ts";
export * from "./loops.ts";
export * from "./memories.ts";
export * from "./merge-queue.ts";
export * from "./projects.ts";
export * from "./scan.ts";
export * from "./workspace.ts";
