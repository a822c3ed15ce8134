import type { Source } from "../state/lane.ts";

export const TRACKER_FOLDER = ".ralph/issues";

/** Where the copy of the tasks with this label is kept, from the root. */
export const listOfLabel = (label: string): string => `${TRACKER_FOLDER}/${encodeURIComponent(label)}.md`;

/** Null for any other list. */
export function labelOfList(file: string): string | null {
  const name = /^\.ralph\/issues\/([^/]+)\.md$/.exec(file)?.[1];
  try {
    return name ? decodeURIComponent(name) : null;
  } catch {
    return null;
  }
}

/** The label, where a run's tasks come from a tracker. */
export const trackerLabelOf = (source: Source): string | null =>
  source.kind === "list" ? labelOfList(source.file) : null;
