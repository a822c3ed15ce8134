export { RalphError } from "./errors.ts";
export { resolveWorkspace, type Workspace } from "./workspace.ts";
