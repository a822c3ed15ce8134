import { findUnfitFiles } from "../git/unfit-files.ts";
import type { Check } from "./pipeline.ts";

/** Names new files that go into the commit, though they may not be meant for it. */
export const unfitFilesCheck: Check = {
  async run({ checkout, byAgent }) {
    if (!byAgent) return {};
    const { baseline, paths } = byAgent.edits;
    const files = await findUnfitFiles(checkout.dir, baseline.content, paths);
    return {
      flags: files.map(({ path, what }) => ({ kind: "unfit_file", file: path, detail: `it is new, and ${what}` })),
    };
  },
};
