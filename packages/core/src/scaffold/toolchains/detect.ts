import { inFolder } from "../../config/gates.ts";
import type { Config } from "../../config/schema.ts";
import { listSome, oneLine } from "../../system/text.ts";
import { adopt, type Candidate, candidatesFor } from "./candidates.ts";
import { type Folder, openProject } from "./folder.ts";
import { findProjects, type Project, pathsOf } from "./projects.ts";
import { managerPrefix, venvPrefix } from "./python.ts";
import { type Reading, type Run, readCommand } from "./read-command.ts";
import { inAgentNotes, inCi } from "./statements.ts";
import { commandsOf, KINDS, type Kind } from "./toolchain.ts";

export interface ProjectCommands {
  gates: Pick<Config["gates"], "commands" | "check">;
  /** Installs the dependencies. It is safe to run again. */
  setup: string | null;
  /** What was passed over, and why. */
  notes: string[];
}

/** Past this, the repository is a collection, and a run would spend its start on projects that it never touches. */
const MOST_PROJECTS = 20;

/** Finds the project's own checks from its files. It runs nothing. */
export async function detectCommands(dir: string): Promise<ProjectCommands> {
  const root = await openProject(dir);
  const projects = largestOf(findProjects(root), root);
  const stated = [projects.flatMap(({ folder }) => inAgentNotes(folder)), inCi(root)].map((steps) =>
    steps.flatMap((step) => adopt(step, projects) ?? []),
  );

  const covered = new Set<string>();
  const gates: ProjectCommands["gates"] = { commands: [], check: [] };
  for (const project of projects) {
    const { folder } = project;
    const own = stated.map((list) => list.flatMap((each) => (each.folder === folder ? each.command : [])));
    const commands = new Set(
      KINDS.flatMap((kind) => choose(project, kind, candidatesFor(project, kind, own), projects, covered)),
    );
    const paths = commands.size > 0 ? pathsOf(project, projects) : [];
    if (folder === root) gates.commands.push(...commands);
    else
      gates.check.push(
        ...[...commands].map((command) => ({ command, cwd: folder.path, ...(paths.length > 0 && { paths }) })),
      );
  }
  return { gates, setup: setupOf(projects, covered), notes: [...root.notes] };
}

function largestOf(projects: Project[], root: Folder): Project[] {
  const left = projects
    .toSorted((one, other) => other.folder.files.length - one.folder.files.length)
    .slice(MOST_PROJECTS);
  if (left.length > 0)
    root.notes.add(
      `Only the ${MOST_PROJECTS} largest projects were looked at, and not ${listSome(left.map(({ folder }) => folder.path))}.`,
    );
  return projects.filter((project) => !left.includes(project));
}

/** One kind of check, of one language's code in one folder. Each is given one gate. */
const partOf = (kind: Kind, language: string | null, { path }: Folder): string => `${kind} ${language} ${path}`;

/** Takes each fit candidate that checks only what no gate checks yet. */
function choose(
  project: Project,
  kind: Kind,
  candidates: Candidate[],
  projects: Project[],
  covered: Set<string>,
): string[] {
  const { folder } = project;
  const read = candidates.map((candidate) => ({ ...candidate, reading: readCommand(candidate.command, folder) }));
  const chosen: string[] = [];
  const faults: string[] = [];
  for (const { command, source, reading } of read.toSorted(
    (one, other) => Number(one.reading.isDemanding) - Number(other.reading.isDemanding),
  )) {
    const parts = runsOf(kind, { command, source }, reading, project).flatMap((run) =>
      partsOf(kind, run, projects, folder),
    );
    if (parts.length === 0 || parts.some((part) => covered.has(part))) continue;
    if (reading.isDemanding && (source === "stated" || source === "script")) continue;
    const gate = reading.fault === null && asGate({ command, source }, reading, folder);
    if (reading.fault)
      faults.push(`\`${oneLine(inFolder(folder.path, command))}\` ${reading.fault}, so it is not a gate.`);
    if (!gate) continue;
    chosen.push(gate);
    for (const part of parts) covered.add(part);
  }
  if (chosen.length === 0 && faults[0]) folder.notes.add(faults[0]);
  return chosen;
}

/** What a candidate runs of that kind. A name is believed only where no known program tells. */
function runsOf(kind: Kind, { command, source }: Candidate, { runs }: Reading, { toolchains }: Project): Run[] {
  if (kind !== "test" && runs.some((run) => run.kind === "test")) return [];
  const known = runs.filter((run) => run.kind === kind && run.isKnown);
  const hasUsualTests = toolchains.some(({ test }) => test);
  // Beside a toolchain, a test.sh that runs no known test runner is usually for trying things out.
  if (known.length > 0 || (source === "script" && hasUsualTests)) return known;
  // In a project of C or shell, `make check` is the tests.
  const isTests = kind === "test" && command === "make check" && !hasUsualTests;
  return runs.filter((run) => run.kind === kind || (isTests && run.kind === null));
}

function partsOf(kind: Kind, run: Run, projects: readonly Project[], own: Folder): string[] {
  const below = projects.flatMap(({ folder, toolchains }) =>
    folder.upwards.includes(run.folder) ? toolchains.map((toolchain) => ({ folder, toolchain })) : [],
  );
  // An unknown program may check anything below it.
  const isOpaque = !run.isKnown && run.language === null;
  const alike = below.filter(({ toolchain }) => isOpaque || toolchain.language === run.language);
  const isProject = !isOpaque && alike.some(({ folder }) => folder === run.folder);
  const reached = alike.filter(
    ({ folder, toolchain }) => !isProject || folder === run.folder || toolchain.workspaceOf?.(folder) === run.folder,
  );
  const parts = reached.map(({ folder, toolchain }) => partOf(kind, toolchain.language, folder));
  return parts.length > 0 && !isOpaque ? parts : [...parts, partOf(kind, null, own)];
}

/** False where it would not find the project's Python packages. */
function asGate({ command, source }: Candidate, { runs, watchesWithoutCi }: Reading, folder: Folder): string | false {
  const bare =
    source === "toolchain" ? undefined : runs.find(({ language, isBare }) => language === "python" && isBare);
  const prefix = bare ? managerPrefix(bare.folder, "pytest") : "";
  if (bare && (prefix ? bare.folder !== folder || /^\w+=/.test(command) : venvPrefix(bare.folder))) return false;
  return `${watchesWithoutCi && !command.startsWith("CI=") ? "CI=true " : ""}${prefix}${command}`;
}

/** For the root, and for each project that a gate checks. Never a target such as `make deps`, which may do anything. */
function setupOf(projects: readonly Project[], covered: ReadonlySet<string>): string | null {
  const installs = projects.flatMap(({ folder, toolchains }) =>
    toolchains
      .filter(
        ({ language }) => folder.path === "." || KINDS.some((kind) => covered.has(partOf(kind, language, folder))),
      )
      .flatMap(({ setup, workspaceOf }) => {
        const home = workspaceOf?.(folder) ?? folder;
        return commandsOf(home, setup)
          .slice(0, 1)
          .map((command) => [home, command] as const);
      }),
  );
  const commands = installs.map(([{ path }, command]) => (path === "." ? command : `(${inFolder(path, command)})`));
  return [...new Set(commands)].join(" && ") || null;
}
