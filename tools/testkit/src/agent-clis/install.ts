import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
// By path: core's tests depend on this package, and turbo refuses a cycle.
import { withLock } from "../../../../packages/core/src/system/lock.ts";
import { runProcess } from "../../../../packages/core/src/system/run-process.ts";
import { REPO_ROOT } from "../paths.ts";

const OPENCODE_PACKAGE = `opencode-linux-${process.arch === "x64" ? "x64-baseline" : process.arch}`;

// Install scripts would run with the real home folder, so they are skipped, and `program` names what
// they would link. For opencode-ai that is one of its platform packages, of which it fetches several.
const CLIS = {
  claude: {
    npmPackage: "@anthropic-ai/claude-code",
    version: "2.1.358",
    program: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
  },
  codex: { npmPackage: "@openai/codex", version: "0.177.3", program: ".bin/codex" },
  gemini: { npmPackage: "@google/gemini-cli", version: "0.72.0", program: ".bin/gemini" },
  opencode: { npmPackage: OPENCODE_PACKAGE, version: "1.19.5", program: `${OPENCODE_PACKAGE}/bin/opencode` },
  copilot: { npmPackage: "@github/copilot", version: "1.0.102", program: ".bin/copilot" },
  qwen: { npmPackage: "@qwen-code/qwen-code", version: "0.24.4", program: ".bin/qwen" },
};

export type AgentCli = keyof typeof CLIS;

const INSTALL_LIMIT_MS = 900_000;

/** The path of the pinned CLI, which is installed from npm if this is its first use. */
export async function installAgentCli(name: AgentCli): Promise<string> {
  const { npmPackage, version, program } = CLIS[name];
  const folder = join(REPO_ROOT, "tools/testkit/agent-clis", `${name}-${version}`);
  const path = join(folder, "node_modules", program);
  const finishedMark = join(folder, "installed");

  async function install(): Promise<void> {
    if (existsSync(finishedMark)) return;
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    const flags = [
      "--no-save",
      "--no-package-lock",
      "--no-audit",
      "--no-fund",
      "--ignore-scripts",
      "--include=optional",
      // Qwen Code asks for Node 22 and runs on 20. pnpm passes this workspace's strictness on to npm.
      "--engine-strict=false",
    ];
    let errors = "";
    const { code } = await runProcess({
      argv: ["npm", "install", "--prefix", folder, ...flags, `${npmPackage}@${version}`],
      cwd: folder,
      timeoutMs: INSTALL_LIMIT_MS,
      onStderr: (chunk) => {
        errors += chunk;
      },
    });
    if (code !== 0 || !existsSync(path)) throw new Error(`npm could not install ${npmPackage}@${version}:\n${errors}`);
    writeFileSync(finishedMark, "");
  }

  if (!existsSync(finishedMark)) await withLock(folder, install, { waitMs: INSTALL_LIMIT_MS });
  return path;
}
