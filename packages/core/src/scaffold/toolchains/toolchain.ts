/** In the order to run them: the quick ones first. */
export const KINDS = ["typecheck", "lint", "test"] as const;

export type Commands = Partial<Record<(typeof KINDS)[number] | "setup", string>>;

/** What a toolchain may know of the project, and where it notes what it passed over. */
export interface Folder {
  has(...files: string[]): boolean;
  /** The texts of those that exist, joined. */
  read(...files: string[]): string;
  list(folder: string): string[];
  notes: string[];
}
