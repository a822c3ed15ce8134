import { fileURLToPath } from "node:url";

export const REPO_ROOT = fileURLToPath(new URL("../../../", import.meta.url));

/** The built command. `pnpm build` makes it. */
export const RALPH_BIN = `${REPO_ROOT}apps/cli/bin/ralph.cjs`;
