/** A failure that the user can fix. `hint` says how. */
export class RalphError extends Error {
  override readonly name: string = "RalphError";
  readonly hint: string;

  constructor(message: string, options: { hint: string; cause?: unknown }) {
    super(message, options);
    this.hint = options.hint;
  }
}

/** Something that a reader passed over, so that it could still give the rest. */
export interface Problem {
  /** The file or folder at fault. */
  path: string;
  /** A whole sentence that names the path. */
  message: string;
  /** The lines that were skipped, counted from 1. */
  lines?: number[];
}
