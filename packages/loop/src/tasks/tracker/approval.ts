import { createHash } from "node:crypto";
import type { Forge, Issue } from "@ralph/forge/forge";

/**
 * Whether a person with write access wrote this text, or put the label on it as it is now.
 * `earlier` is the approval that the last look gave.
 */
export async function approve(
  forge: Pick<Forge, "history" | "canWrite">,
  issue: Issue,
  label: string,
  earlier: string | undefined,
): Promise<{ approval: string } | { refusal: string }> {
  const { labelled, edits } = await forge.history(issue, label);
  const approval = createHash("sha256")
    .update(JSON.stringify([issue.title, issue.body]))
    .digest("hex");
  const outsiders = [];
  for (const edit of edits ?? []) if (!(await forge.canWrite(edit.by))) outsiders.push(edit);
  if (outsiders.length === 0 && (await forge.canWrite(issue.author))) return { approval };

  const remedy = "To approve it, someone with write access takes the label off and puts it on again";
  if (!labelled || !(await forge.canWrite(labelled.by)))
    return { refusal: `nobody with write access wrote it or labelled it. ${remedy}` };
  const late = outsiders.find(({ atMs }) => atMs >= labelled.atMs);
  if (late && earlier !== approval)
    return { refusal: `${late.by || "someone"} edited it after it was labelled. ${remedy}` };
  // Where edits are not on record, any later activity could have been one, unless the text is still the approved one.
  if (edits || earlier === approval || issue.updatedMs <= labelled.atMs) return { approval };
  return { refusal: `its author has no write access, and may have edited it since it was labelled. ${remedy}` };
}
