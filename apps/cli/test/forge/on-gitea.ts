import { type Gitea, type Hosted, hasGitea, NO_GITEA, startGitea } from "@ralph/testkit/forge/gitea";
import { createLoop } from "@ralph/testkit/project";
import { skipOrFailInCi } from "@ralph/testkit/requirements";
import type { Finished, Running } from "@ralph/testkit/sandbox";
import type { LoopOptions, LoopProject } from "@ralph/testkit/scripted-loop";
import { afterAll, type TestContext, vi } from "vitest";

/** The scripted agent keeps its records outside the project. */
export const NO_SANDBOX = "[sandbox]\nenabled = false";

let server: Promise<Gitea> | undefined;
afterAll(async () => (await server)?.stop());

/** One server for the tests of a file. */
export function requireGitea(context: TestContext): Promise<Gitea> {
  if (!hasGitea) skipOrFailInCi(context, NO_GITEA);
  server ??= startGitea();
  return server;
}

export interface Scene extends Hosted {
  project: LoopProject;
  run(...args: string[]): Promise<Finished>;
  watch(...args: string[]): Running;
  /** A labelled issue of the owner's. Gives its number. */
  file(title: string, body?: string): Promise<number>;
  /** Reports CI's result for the head of a pull request, or of a branch. */
  ci(of: number | string, state: string, description?: string): Promise<void>;
  merge(request: number, method?: string): Promise<void>;
  /** The owner commits these files to a branch, from a clone of their own. Gives the commit. */
  push(branch: string, files: Record<string, string>): string;
}

export const eventually = <T>(look: () => T | Promise<T>): Promise<T> =>
  vi.waitFor(look, { timeout: 90_000, interval: 200 });

/** `forge` has more lines for that table. */
export async function onGitea(
  context: TestContext,
  { forge = "", sandbox = NO_SANDBOX, ...options }: LoopOptions & { forge?: string; sandbox?: string } = {},
): Promise<Scene> {
  const gitea = await requireGitea(context);
  const project = createLoop({
    ...options,
    config: `${options.config ?? ""}\n${sandbox}\n[forge]\npoll_seconds = 0.3\n${forge}`,
  });
  const hosted = await gitea.host(project);
  const { owner, env, label, pushUrl } = hosted;
  let clones = 0;
  return {
    ...hosted,
    project,
    run: (...args) => project.ralph(["run", ...args], { env }),
    watch: (...args) => project.start(["run", "--watch", ...args], { env }),
    file: async (title, body = "") => (await owner("POST /issues", { title, body, labels: [label] })).number,
    async ci(of, state, description = "") {
      const branch = typeof of === "string" ? of : (await owner(`GET /pulls/${of}`)).head.ref;
      const [commit] = project.git("ls-remote", pushUrl, `refs/heads/${branch}`).split("\t");
      await owner(`POST /statuses/${commit}`, { context: "tests", state, description });
    },
    merge: (request, method = "merge") => eventually(() => owner(`POST /pulls/${request}/merge`, { Do: method })),
    push(branch, files) {
      const clone = project.sandbox.project({}, { name: `clone-${clones++}`, git: false });
      clone.git("clone", "-q", "--branch", branch, pushUrl, ".");
      clone.write(files);
      clone.git("add", "-A");
      clone.git("commit", "-qm", "By hand");
      clone.git("push", "-q");
      return clone.git("rev-parse", "HEAD");
    },
  };
}
