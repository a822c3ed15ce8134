/** The narrator's words before a file name, a pattern or a command. */
const STEP =
  /^((?:.*Last seen: )?(?:Reading|Editing|Writing|Creating|Deleting|Running|Listing|Finding|Searching for|Fetching) )(.+)/;

/** Splits a line so that the odd pieces are code: the argument of a step, or else what stands between backticks. */
export function splitCode(text: string, mayBeStep: boolean): string[] {
  return (mayBeStep && STEP.exec(text)?.slice(1)) || text.split(/`([^`]+)`/);
}
