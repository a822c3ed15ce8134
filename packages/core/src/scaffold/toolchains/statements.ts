// The commands that a project gives for its checks, in its notes for agents and in its CI.
import type { Fields } from "../../system/fields.ts";
import { type Folder, fieldsOf, textsOf } from "./folder.ts";
import { type Step, stepsIn } from "./steps.ts";

/** The words just before a command that is named only to warn against it. */
const WARNS =
  /\b(?:never|not|don['’]t|avoid|instead of|rather than)(?: (?:ever|run|use|call|running|using|bare|plain|raw|just))*\W*$/i;
const CODE_BLOCK = /^[ \t]*(```+|~~~+)[ \t]*(\w*).*\n([\s\S]*?)^[ \t]*\1/gm;

export function inAgentNotes(folder: Folder): Step[] {
  const text = folder.read("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md").replace(/<!--[\s\S]*?-->/g, "");
  const blocks = [...text.matchAll(CODE_BLOCK)]
    .filter(([, , language = ""]) => /^(?:(?:ba|z)?sh|shell|console|text|)$/.test(language))
    .map(([, , , code = ""]) =>
      code.replace(/^[ \t]*\$ /gm, "").replace(/^.*#.*\b(?:never|don['’]t|do not|wrong|avoid)\b.*/gim, ""),
    );
  const spans = [...text.replace(CODE_BLOCK, "").matchAll(/([^`\n]{0,60})`([^`\n]+)`/g)].flatMap(
    ([, before = "", code = ""]) => (WARNS.test(before) ? [] : code),
  );
  // A placeholder such as <file> would read as a redirection, and leave a command that seems whole.
  return [...blocks, ...spans].flatMap((code) => stepsIn(code.replace(/<[\w ./-]+>/g, "$$placeholder"), folder));
}

const NOT_FOR_CHANGES = /release|deploy|publish|nightly|bench|e2e|docs|pages/i;
/** Variables without which a check does the same. */
const COSMETIC =
  /^(?:CI|RUST(?:FLAGS|DOCFLAGS|_BACKTRACE)|(?:CARGO|DOTNET|UV|PIP|TURBO)_\w+|\w*(?:COLORS?|VERSION|TELEMETRY\w*))$/i;

const needsVariables = (...tables: unknown[]): boolean =>
  tables.some((table) => Object.keys(fieldsOf(table)).some((name) => !COSMETIC.test(name)));

/** Leaves out what depends on CI's services, variables or conditions, or may fail there. */
export function inCi(root: Folder): Step[] {
  const workflows = root
    .find(/^\.(?:github|gitea|forgejo)\/workflows\/[^/]+\.ya?ml$/)
    .filter((file) => !NOT_FOR_CHANGES.test(file));
  return [...workflows.flatMap((file) => inWorkflow(root, root.table(file))), ...inGitLab(root)];
}

function inWorkflow(root: Folder, workflow: Fields): Step[] {
  if (!/push|pull_request|workflow_call|merge_group/.test(JSON.stringify(workflow.on ?? ""))) return [];
  const defaultFolder = (table: Fields): unknown => fieldsOf(fieldsOf(table.defaults).run)["working-directory"];
  return Object.entries(fieldsOf(workflow.jobs)).flatMap(([name, value]) => {
    const job = fieldsOf(value);
    if (
      NOT_FOR_CHANGES.test(name) ||
      job.services ||
      job["continue-on-error"] ||
      /windows/.test(String(job["runs-on"]))
    )
      return [];
    return [job.steps]
      .flat()
      .map(fieldsOf)
      .flatMap((step) => {
        if (step.if || step["continue-on-error"] || needsVariables(workflow.env, job.env, step.env)) return [];
        const folder = root.at(
          String(step["working-directory"] ?? defaultFolder(job) ?? defaultFolder(workflow) ?? "."),
        );
        return folder
          ? textsOf(step.run).flatMap((script) => stepsIn(script.replace(/\$\{\{.*?\}\}/g, "$$value"), folder))
          : [];
      });
  });
}

function inGitLab(root: Folder): Step[] {
  const pipeline = root.table(".gitlab-ci.yml");
  if (pipeline.services || fieldsOf(pipeline.default).services) return [];
  return Object.entries(pipeline).flatMap(([name, value]) => {
    const job = fieldsOf(value);
    const isPlain =
      !job.services && !job.extends && !job.allow_failure && !needsVariables(pipeline.variables, job.variables);
    return isPlain && !name.startsWith(".") && !NOT_FOR_CHANGES.test(name)
      ? stepsIn(textsOf([job.before_script, job.script]).join("\n"), root)
      : [];
  });
}
