/** Relative to the main checkout. */
export const GUIDANCE_FILE = ".claude/ralph-config.json";

/** True for the guidance file, its lock and its temporary copies: all that Ralph writes into `.claude/`. */
export function isGuidanceArtifact(rootRelativePath: string): boolean {
  return (
    rootRelativePath.startsWith(GUIDANCE_FILE) &&
    /^(?:$|\.ralph-[\w-]+\.tmp$|\.lockdir(?:$|[./]))/.test(rootRelativePath.slice(GUIDANCE_FILE.length))
  );
}
