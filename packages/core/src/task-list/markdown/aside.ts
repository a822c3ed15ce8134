// Sections that their author has marked as not for now.
import type { Task } from "../task.ts";
import type { Line } from "./lines.ts";
import { headingLevel } from "./sections.ts";

const NOT_NOW =
  /^(?:(?:optional|future|for later|someday|stretch|deferred|icebox|out of scope|not in scope|non goals|nice to haves?|post (?:mvp|launch|v1)|won t do|parking lot)(?: (?:and|or|tasks|work|items|features|enhancements?|improvements|ideas|goals?|considerations|extras|extensions|additions|phases?|plans|versions?|releases?|roadmap|scope|steps|follow ups?|polish|for now|for later|for v\d|optional|future))*)$/;

const BRACKETED = /\([^()]*\)|\[[^[\]]*\]/g;

/** One whole part of the title has to say so: "Polish (optional)" does, and "Optional fields" does not. */
export function putsAside(title: string): boolean {
  const parts = [title.replace(BRACKETED, " "), ...(title.match(BRACKETED) ?? [])].flatMap((words) =>
    words.toLowerCase().split(/[:/|,–—]| - /),
  );
  // A plan lists the tasks of "optional, only if requested" because they were.
  return (
    !/\bif\b.*requested/i.test(title) &&
    parts.some((part) =>
      NOT_NOW.test(
        part
          .replace(/^[^\p{L}]+/u, "")
          .replace(/[^\p{L}\d]+/gu, " ")
          .trim(),
      ),
    )
  );
}

/** A line in bold serves as a heading too, below any other. */
const BOLD_LINE = /^\*\*[^*]+\*\*:?$/;
const BOLD_LEVEL = 7;

export interface Aside {
  level: number;
  title: string;
}

/** Gives a function to be called with each line in turn, which says what has put that line aside. */
export function followAsides(): (line: Line) => Aside | null {
  let [aside, isFirst]: [Aside | null, boolean] = [null, true];
  return (line) => {
    const level =
      line.indent > 3 ? 0 : headingLevel(line) || (line.indent === 0 && BOLD_LINE.test(line.text) ? BOLD_LEVEL : 0);
    if (level === 0) return aside;
    if (aside && level <= aside.level) aside = null;
    const title = line.text.replace(/^[#*\s]+|[*:]+$/g, "");
    // The plan's own title puts nothing aside.
    if (!aside && !(isFirst && level === 1) && putsAside(title)) aside = { level, title };
    isFirst = false;
    return aside;
  };
}

export function defer(task: Task, why: string): void {
  if (task.status === "open") Object.assign(task, { status: "deferred", blockedReason: why });
}
