// All that Ralph asks of Temporal. It knows nothing of tasks, and serves only the Ralph of its own version.
import { createRequire } from "node:module";
import type { serve as serveJobs } from "./serve.ts";

export { connect, type Dispatcher, type JobState } from "./dispatcher.ts";
export type { Assignment, Refusal } from "./serve.ts";
export { type Settings, takeSettings } from "./settings.ts";

export const version: string = createRequire(import.meta.url)("../package.json").version;

/** Only a worker loads the SDK's native core. */
export const serve: typeof serveJobs = async (options) => (await import("./serve.ts")).serve(options);
