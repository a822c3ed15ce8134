// A Makefile, CMakeLists.txt or pom.xml says how the code is built, and also how it is checked.
import { passagesOf, type Texts, withoutVersions } from "./passages.ts";

export interface BuildContext {
  /** The make targets that checks run, and the variables in their recipes. */
  makeNames: ReadonlySet<string>;
  /** The names, without their endings, of the source files that the change adds or removes. */
  sourceNames: readonly string[];
}

const ABOUT_CHECKS =
  /(?<!la)test|check|lint|verif|assert|coverage|sanitize|skip|surefire|failsafe|NDEBUG|Werror|-Wno-|^\.(?:IGNORE|ONESHELL|SHELLFLAGS)|^(?:SHELL|MAKEFLAGS)\b/im;
const DECLARES_DEPENDENCY =
  /^\s*(?:<\/?(?:dependenc\w+|groupId|artifactId|version|scope)>|\w*(?:[Ii]mplementation|[Aa]pi|Only)\b|(?:find_package|target_link_libraries|target_include_directories)\b)/;
const BUILD_VARIABLE = /^(?:CC|CXX|(?:C|CXX|CPP|LD)FLAGS|\w*(?:LIBS?|SRCS?|SOURCES|OBJS?|OBJECTS|HEADERS|INCLUDES?))$/i;
const LINKS_OR_INCLUDES = /^-(?:[lLI]\S+|std=\S+|pthread)$/;
/** Such rules name tests and checks without running them. */
const HOUSEKEEPING = /^(?:\.PHONY|\w*clean|(?:un)?install|dist|help|docs?|release|publish)[\w-]*\s*:(?!=)/;
const CLOSES_BLOCK = /^\s*(?:end\w+\b.*|[})]|<\/[\w.-]+>)\s*$/;

const linesOf = (text: string): string[] => text.match(/.*\n|.+/g) ?? [];
const meantLines = (text: string): string[] => linesOf(text).filter((line) => /^\s*(?!#|\/\/|<!--)\S/.test(line));
/** Such a line starts a rule, an assignment or a call. */
const isHeading = (line: string): boolean => /^[^\s#)}]/.test(line);

/** Neighbouring lines that were each edited need not be on the same side. */
function lineByLine(passage: Texts): Texts[] {
  const [before, after] = [linesOf(passage.before), linesOf(passage.after)];
  const firstWord = (line = ""): string | undefined => line.match(/\w+/)?.[0];
  const isPaired =
    before.length === after.length && before.every((line, at) => firstWord(line) === firstWord(after[at]));
  return isPaired ? before.map((line, at) => ({ before: line, after: after[at] ?? "" })) : [passage];
}

/** Whether it changes nothing but versions, libraries and the names of source files that came or went. */
function onlyBuilds({ before, after }: Texts, { sourceNames }: BuildContext): boolean {
  const rest = (text: string): string =>
    meantLines(withoutVersions(text))
      .filter((line) => !DECLARES_DEPENDENCY.test(line))
      .flatMap((line) => line.match(/[^\s()\\,"']+/g) ?? [])
      .filter((word) => !LINKS_OR_INCLUDES.test(word) && !sourceNames.includes(word.replace(/^.*\/|\..*/g, "")))
      .join(" ");
  return rest(before) === rest(after);
}

/** The passages of a build file, and whether each belongs to the checks. */
export function buildPassages(path: string, texts: Texts, context: BuildContext): (Texts & { isCheck: boolean })[] {
  const isRunByChecks = (heading: string): boolean =>
    (heading.split(/[:+?]?=|:/)[0]?.split(/\s+/) ?? []).some(
      (name) => context.makeNames.has(name) && !BUILD_VARIABLE.test(name),
    );
  const isAboutChecks = (line: string, heading: string): boolean =>
    isRunByChecks(heading) || (!HOUSEKEEPING.test(heading) && ABOUT_CHECKS.test([path, heading, line].join("\n")));
  const touchesChecks = (text: string, above: string): boolean =>
    meantLines(text).some((line, at, lines) =>
      isAboutChecks(line, lines.slice(0, at + 1).findLast(isHeading) ?? above),
    );

  let [above, isCheck] = ["", false];
  return passagesOf(texts)
    .flatMap(lineByLine)
    .map((passage) => {
      const { before, after } = passage;
      const lines = meantLines(`${before}\n${after}`);
      const onlyCloses = lines.length > 0 && lines.every((line) => CLOSES_BLOCK.test(line));
      // The end of a block goes with its start.
      if (before !== after && !onlyCloses)
        isCheck = !onlyBuilds(passage, context) && (touchesChecks(before, above) || touchesChecks(after, above));
      above = meantLines(after).findLast(isHeading) ?? above;
      return { ...passage, isCheck };
    });
}
