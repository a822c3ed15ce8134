import { cpSync, existsSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { RALPH_BIN, REPO_ROOT } from "@ralph/testkit/paths";
import { useSandbox } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { WITH_DOWNLOADS, withRegistry } from "./registry.ts";
import { tryCommand } from "./try-command.ts";

const CURRENT_NODE = "26.10.0";

/** Downloads it at its first use, as the `node` package would. */
async function installCurrentNode(sandbox) {
  const node = join(REPO_ROOT, "node_modules/.cache", `node-${CURRENT_NODE}`, "node");
  if (existsSync(node)) return node;
  const { platform, arch } = process;
  const name = `${platform === "darwin" && arch === "arm64" ? "node-bin" : "node"}-${platform}-${arch}`;
  const folder = sandbox.project({ "package.json": "{}" }, { name: "download", git: false });
  await withRegistry(folder, ["npm", "install", "--ignore-scripts", `${name}@${CURRENT_NODE}`]);
  cpSync(folder.path(`node_modules/${name}/bin/node`), `${node}.partial`);
  renameSync(`${node}.partial`, node);
  return node;
}

test(`the built command runs on Node ${CURRENT_NODE}`, WITH_DOWNLOADS, async () => {
  const sandbox = useSandbox();
  const node = await installCurrentNode(sandbox);
  rmSync(join(sandbox.bin, "node"));
  symlinkSync(node, join(sandbox.bin, "node"));

  expect((await sandbox.project().spawn(["node", "--version"]).finished).all).toBe(`v${CURRENT_NODE}\n`);
  await tryCommand(sandbox, [RALPH_BIN], "user");
});
