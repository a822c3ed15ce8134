import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { RALPH_BIN } from "./paths.ts";

export type Files = Record<string, string>;

export interface RunOptions {
  /** Relative to the project. */
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Text to read; or "open", for a pipe that is never closed. */
  stdin?: string;
}

export interface Finished {
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
  /** Both outputs. */
  all: string;
}

export interface Running {
  child: ChildProcess;
  pid: number;
  /** Both outputs so far. */
  output(): string;
  finished: Promise<Finished>;
}

/** A folder, and the means to work in it. */
export interface Project {
  root: string;
  sandbox: Sandbox;
  path(file: string): string;
  /** A file that starts with "#!" is made executable. */
  write(files: Files): void;
  read(file: string): string;
  exists(file: string): boolean;
  git(...args: string[]): string;
  /** Starts any program with the sandbox's environment. */
  spawn(argv: string[], options?: RunOptions): Running;
  start(args: string[], options?: RunOptions): Running;
  ralph(args: string[], options?: RunOptions): Promise<Finished>;
  /** Runs `ralph <args> --json` and parses what it prints. */
  // biome-ignore lint/suspicious/noExplicitAny: tests assert on the shape
  json(args: string[], options?: RunOptions): Promise<any>;
}

/** A pretend machine: its own home, stream folder and PATH, and nothing of the real user's. */
export interface Sandbox {
  dir: string;
  home: string;
  /** The only folder on PATH. It holds links to ordinary tools, and no agent CLI. */
  bin: string;
  env: NodeJS.ProcessEnv;
  /** A git repository with `files` in its one commit; with `git: false`, a plain folder. */
  project(files?: Files, options?: { name?: string; git?: boolean }): Project;
  /** Ends the processes that it started, and deletes it. */
  dispose(): Promise<void>;
}

const TOOLS =
  "sh bash env git cat cp mv rm ln ls mkdir rmdir touch chmod sleep true false test [ echo printf date grep sed awk head tail tee tr cut wc sort uniq seq yes dd find xargs basename dirname uname id ps kill nohup setsid mktemp readlink diff make ssh";

function linkTools(bin: string): void {
  fs.symlinkSync(process.execPath, join(bin, "node"));
  for (const tool of [...TOOLS.split(" "), "npm", "npx"]) {
    const folders = [dirname(process.execPath), "/usr/bin", "/bin"];
    const found = folders.map((folder) => join(folder, tool)).find(fs.existsSync);
    if (found) fs.symlinkSync(found, join(bin, tool));
  }
}

export function createSandbox(): Sandbox {
  const dir = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "ralph-test-")));
  const [home, bin, tmp] = ["home", "bin", "tmp"].map((name) => join(dir, name)) as [string, string, string];
  for (const folder of [home, bin, tmp]) fs.mkdirSync(folder);
  linkTools(bin);
  fs.writeFileSync(
    join(home, ".gitconfig"),
    "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n",
  );
  const running = new Set<Running>();
  const sandbox: Sandbox = {
    dir,
    home,
    bin,
    env: {
      PATH: bin,
      HOME: home,
      TMPDIR: tmp,
      LANG: "C.UTF-8",
      TZ: "UTC",
      GIT_CONFIG_NOSYSTEM: "1",
      RALPH_STREAM_DIR: join(dir, "streams"),
    },
    project(files = {}, { name = "app", git = true } = {}) {
      const project = openProject(sandbox, join(dir, name), running);
      project.write(files);
      if (git) {
        project.git("init", "-q");
        project.git("add", "-A");
        project.git("commit", "-q", "--allow-empty", "-m", "Start");
      }
      return project;
    },
    async dispose() {
      await Promise.all([...running].map(endProcess));
      await fs.promises.rm(dir, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  return sandbox;
}

async function endProcess({ child, finished }: Running): Promise<void> {
  child.kill("SIGTERM");
  const timer = setTimeout(() => {
    child.kill("SIGKILL");
    for (const stream of child.stdio) stream?.destroy();
  }, 8000);
  await finished;
  clearTimeout(timer);
}

function openProject(sandbox: Sandbox, root: string, running: Set<Running>): Project {
  fs.mkdirSync(root, { recursive: true });
  const path = (file: string): string => resolve(root, file);
  const project: Project = {
    root,
    sandbox,
    path,
    write(files) {
      for (const [file, text] of Object.entries(files)) {
        fs.mkdirSync(dirname(path(file)), { recursive: true });
        fs.writeFileSync(path(file), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
      }
    },
    read: (file) => fs.readFileSync(path(file), "utf8"),
    exists: (file) => fs.existsSync(path(file)),
    git: (...args) =>
      execFileSync("git", args, { cwd: root, env: sandbox.env, encoding: "utf8", stdio: "pipe" }).trimEnd(),
    spawn(argv, options = {}) {
      const started = startProcess(argv, path(options.cwd ?? "."), { ...sandbox.env, ...options.env }, options.stdin);
      running.add(started);
      started.finished.then(() => running.delete(started));
      return started;
    },
    start: (args, options) => project.spawn([process.execPath, RALPH_BIN, ...args], options),
    ralph: (args, options) => project.start(args, options).finished,
    async json(args, options) {
      const { stdout, all } = await project.ralph([...args, "--json"], options);
      if (!stdout) throw new Error(`ralph ${args.join(" ")} printed no JSON:\n${all}`);
      return JSON.parse(stdout);
    },
  };
  return project;
}

function startProcess([command = "", ...args]: string[], cwd: string, env: NodeJS.ProcessEnv, stdin = ""): Running {
  const child = spawn(command, args, { cwd, env });
  const text = { stdout: "", stderr: "", all: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (chunk: string) => {
      text[name] += chunk;
      text.all += chunk;
    });
  }
  child.stdin.on("error", () => {});
  if (stdin !== "open") child.stdin.end(stdin);
  const finished = new Promise<Finished>((done, fail) => {
    child.on("error", fail).on("close", (code, signal) => done({ code, signal, ...text }));
  });
  // Never 0 for a program that did not start: a signal to 0 reaches the whole process group.
  return { child, pid: child.pid ?? Number.NaN, output: () => text.all, finished };
}
