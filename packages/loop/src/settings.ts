import { join, resolve } from "node:path";
import { CONFIG_FILES } from "@ralph/core/config/load";
import { GUIDANCE_FILE } from "@ralph/core/guidance/guidance";
import { memoriesFile } from "@ralph/core/memories/read";
import { loadPermissions, type Permissions } from "@ralph/core/permissions/permissions";
import { promptFrom } from "@ralph/core/scaffold/default-prompts";
import { pathsUnder, readTextIfPresent, statsOf } from "@ralph/core/system/files";
import type { Environment, Project } from "./project.ts";

export interface BackedUpFiles {
  /** Read once, at the start. An edit has no effect until a person accepts it. */
  settings: string[];
  /** Read again each iteration, so the copy follows them. */
  living: string[];
  /** Only ever grows. */
  log: string;
}

/** What is read once, at the start, so that an agent cannot loosen the rules of its own run. */
export interface Settings {
  prompts: Record<"build" | "plan" | "judge" | "review", string>;
  permissions: Permissions | null;
  files: BackedUpFiles;
}

const MOST_DOCUMENTS = 200;

function documentsIn(folder: string): string[] {
  return pathsUnder(folder)
    .filter((name) => /\.(?:md|json)$/i.test(name))
    .map((name) => join(folder, name))
    .filter((path) => statsOf(path)?.isFile())
    .slice(0, MOST_DOCUMENTS);
}

function promptFilesOf({ workspace, config: { files, gates } }: Project): Settings["prompts"] {
  const at = (file: string): string => resolve(workspace.root, file);
  return {
    build: at(files.prompt),
    plan: at(files.plan),
    judge: at(gates.llm_judge.prompt ?? files.judge),
    review: at(gates.review.prompt ?? files.review),
  };
}

export function settingsFilesOf(environment: Environment): string[] {
  const { workspace, config, configFiles } = environment;
  const named = [...CONFIG_FILES, ...Object.values(promptFilesOf(environment)), config.authorization.permissions_file];
  return [...new Set([...configFiles, ...named.map((file) => resolve(workspace.root, file))])];
}

export function readSettings(environment: Environment): Settings {
  const { workspace, config, held } = environment;
  const { root, projectRoot } = workspace;
  const { files } = config;
  const at = (file: string): string => resolve(root, file);
  const paths = promptFilesOf(environment);
  const textOf = (path: string): string | null | undefined =>
    held?.has(path) ? held.get(path) : readTextIfPresent(path);
  const prompt = (role: keyof typeof paths): string => promptFrom(role, textOf(paths[role]) ?? "");
  return {
    prompts: { build: prompt("build"), plan: prompt("plan"), judge: prompt("judge"), review: prompt("review") },
    permissions: loadPermissions(root, config, held),
    files: {
      settings: settingsFilesOf(environment),
      living: [
        at(files.feedback),
        at(".ralph/AGENTS.md"),
        at(".ralph/.gitignore"),
        join(projectRoot, GUIDANCE_FILE),
        memoriesFile(projectRoot),
        ...[".ralph/specs", ".ralph/templates"].flatMap((folder) => documentsIn(at(folder))),
      ],
      log: at(files.progress),
    },
  };
}
