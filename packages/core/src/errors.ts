/** A failure that the user can mend. `hint` says how. */
export class RalphError extends Error {
  override readonly name: string = "RalphError";
  readonly hint: string;

  constructor(message: string, options: { hint: string; cause?: unknown }) {
    super(message, options);
    this.hint = options.hint;
  }
}
