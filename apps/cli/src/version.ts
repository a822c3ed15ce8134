declare const RALPH_VERSION: string;

/** Filled in by the build, from the root package.json. */
export const VERSION: string = RALPH_VERSION;
