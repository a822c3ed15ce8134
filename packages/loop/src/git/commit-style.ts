// Words a task's commit as the project words its own.

import { join } from "node:path";
import type { TaskRef } from "@ralph/agents/loop-events";
import { isFields, parseJson } from "@ralph/core/system/fields";
import { namesIn, readTextIfPresent } from "@ralph/core/system/files";
import { git, splitNul } from "@ralph/core/system/git";
import { oneLine } from "@ralph/core/system/text";

const CONVENTIONAL = /^(?:feat|fix|chore|docs|test|refactor|perf|build|ci|style|revert)(\([^)]+\))?!?: \S/;
const TYPES: [type: string, title: RegExp][] = [
  ["fix", /^(?:fix|repair|correct|handle|prevent|stop|avoid|resolve)\b/i],
  ["docs", /^(?:document|describe|explain)\b|\b(?:readme|docs|documentation)\b/i],
  ["test", /^(?:test|cover)\b|^(?:add|write) (?:\w+ )?tests?\b/i],
  ["refactor", /^(?:refactor|rename|move|extract|split|simplify|clean|tidy)\b/i],
  ["chore", /^(?:bump|upgrade|update|remove|delete|drop)\b/i],
];
export const DEFAULT_TEMPLATE = "{title}";
const LONGEST_SUBJECT = 72;
const COMMITS_READ = 20;
/** Fewer are no habit. */
const FEWEST_EXAMPLES = 3;

type Wording = (task: TaskRef) => string;

function conventional(title: string, { type = "", scope = "", keepsCase = false } = {}): string {
  if (!type && CONVENTIONAL.test(title)) return oneLine(title, LONGEST_SUBJECT);
  const prefix = `${type || (TYPES.find(([, pattern]) => pattern.test(title))?.[0] ?? "feat")}${scope}: `;
  const words = keepsCase ? title : title.replace(/^\S+/, (word) => word.toLowerCase());
  return oneLine(prefix + words.replace(/\.+$/, ""), LONGEST_SUBJECT);
}

function hasCommitlint(root: string): boolean {
  const manifest = parseJson(readTextIfPresent(join(root, "package.json")) ?? "");
  return (
    namesIn(root).some((name) => /^(?:\.commitlintrc|commitlint\.config\.)/.test(name)) ||
    (isFields(manifest) && "commitlint" in manifest)
  );
}

export class CommitStyle {
  readonly #root: string;
  readonly #template: string;
  #habits: Promise<{ wordings: Wording[]; signsOff: boolean }> | undefined;

  constructor(root: string, template: string = DEFAULT_TEMPLATE) {
    this.#root = root;
    this.#template = template;
  }

  /** The subjects to try on a hook, best first. A template that the user has set beats the agent's `proposal`. */
  async propose(task: TaskRef, proposal?: string): Promise<{ subjects: string[]; signsOff: boolean }> {
    const { wordings, signsOff } = await this.#read();
    const subjects = wordings.map((word) => word(task));
    if (proposal) subjects.splice(this.#template === DEFAULT_TEMPLATE ? 0 : 1, 0, proposal);
    return { subjects: [...new Set(subjects)], signsOff };
  }

  /** The wording that gave this subject comes first from now on, which spares the hooks a run. */
  async noteAccepted(task: TaskRef, subject: string | null): Promise<void> {
    const { wordings } = await this.#read();
    const index = wordings.findIndex((word) => word(task) === subject);
    if (index > 0 && index < wordings.length - 1) wordings.unshift(...wordings.splice(index, 1));
  }

  #read(): Promise<{ wordings: Wording[]; signsOff: boolean }> {
    const log = ["log", "-z", `-${COMMITS_READ}`, "--no-merges", "--no-show-signature", "--format=%B"];
    this.#habits ??= git(this.#root, [...log, "--invert-grep", "--grep=^Ralph-Attempt: "]).then((output) => {
      const messages = splitNul(output);
      const isUsual = (pattern: RegExp): boolean =>
        messages.filter((message) => pattern.test(message)).length >= Math.max(FEWEST_EXAMPLES, messages.length * 0.6);
      const scope = messages.map((message) => CONVENTIONAL.exec(message)?.[1]).find(Boolean);
      const byTemplate: Wording = ({ id, title }) =>
        this.#template.replace(/\{(story_id|task_id|id|title)\}/g, (_, name) =>
          oneLine(name === "title" ? title : id, 200),
        );
      const byType: Wording = ({ title }) => conventional(title);
      const prefersType = this.#template === DEFAULT_TEMPLATE && (isUsual(CONVENTIONAL) || hasCommitlint(this.#root));
      const wordings: Wording[] = [
        ...(prefersType ? [byType, byTemplate] : [byTemplate, byType]),
        ({ title }) => conventional(title, { scope }),
        ({ title }) => conventional(title, { keepsCase: true }),
        ({ title }) => conventional(title, { type: "chore" }),
        ({ id }) => `feat: finish task ${oneLine(id, 30).toLowerCase()}`,
      ];
      return { wordings, signsOff: isUsual(/^Signed-off-by: /m) };
    });
    return this.#habits;
  }
}
