// Installs the packed extension in code-server, drives it in Chromium, and saves screenshots.
//   micromamba create -y -p ~/code-server -c conda-forge code-server
//   pnpm --filter ralph-vscode try --code-server ~/code-server/bin/code-server
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { launchBrowser } from "@ralph/testkit/browser";
import { RALPH_BIN, REPO_ROOT } from "@ralph/testkit/paths";
import { createSandbox, type Running } from "@ralph/testkit/sandbox";
import { scriptedLoop } from "@ralph/testkit/scripted-loop";

const PATIENCE_MS = 90_000;

const { values: flags } = parseArgs({
  options: {
    "code-server": { type: "string" },
    chromium: { type: "string", default: "/usr/bin/chromium" },
    out: { type: "string", default: join(REPO_ROOT, "apps/vscode/build") },
  },
});
assert(flags["code-server"], "Name the program with --code-server.");
mkdirSync(flags.out, { recursive: true });

const sandbox = createSandbox();
const project = scriptedLoop(sandbox, {
  tasks: ["Parse the file", "Sum the columns", "Guess the encoding", "Print the table", "Write the manual"],
  loop: { max_attempts_per_task: 1 },
  gates: ["test ! -e 'Guess the encoding.txt'"],
  agent: 'echo "Working on $task"; [ $call = 1 ] || await_release $call; finish',
});
const data = join(sandbox.dir, "editor");
const editor = [resolve(flags["code-server"]), "--user-data-dir", data, "--extensions-dir", join(data, "extensions")];
// The editor needs the Node that came with it. With no gallery, it asks no marketplace about the extension.
const env = { PATH: `${dirname(resolve(flags["code-server"]))}:${sandbox.bin}`, EXTENSIONS_GALLERY: "{}" };

async function succeed({ finished }: Running): Promise<void> {
  const { code, all } = await finished;
  assert.equal(code, 0, all);
}

async function startEditor(): Promise<string> {
  const vsix = join(sandbox.dir, "ralph.vsix");
  await succeed(project.spawn(["node", join(REPO_ROOT, "apps/vscode/scripts/package.js"), vsix]));
  await succeed(project.spawn([...editor, "--install-extension", vsix], { env }));
  project.write({
    [join(data, "Machine/settings.json")]: JSON.stringify({ "ralph.command": [process.execPath, RALPH_BIN] }),
    [join(data, "User/settings.json")]: JSON.stringify({
      "telemetry.telemetryLevel": "off",
      "extensions.autoCheckUpdates": false,
      "workbench.startupEditor": "none",
      "workbench.secondarySideBar.defaultVisibility": "hidden",
      "chat.disableAIFeatures": true,
    }),
  });
  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy"];
  const server = project.spawn([...editor, ...quiet, "--auth", "none", "--bind-addr", "127.0.0.1:0"], {
    env,
    stdin: "open",
  });
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
    const url = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(server.output())?.[1];
    if (url) return url;
  }
  throw new Error(`code-server did not start:\n${server.output()}`);
}

async function drive(url: string): Promise<void> {
  const browser = await launchBrowser(flags.chromium, sandbox.home);
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(PATIENCE_MS);
  const pane = page.locator(".pane", { has: page.locator('.pane-header[aria-label="Ralph Section"]') });
  const row = (label: string) => pane.getByRole("treeitem", { name: label });
  const statusBar = (text: RegExp) => page.locator(".statusbar-item", { hasText: text }).waitFor();
  const shoot = (name: string) => page.screenshot({ path: join(flags.out, `${name}.png`) });
  async function press(name: string): Promise<void> {
    console.log(name);
    await pane.locator(".pane-header").hover();
    await pane.getByRole("button", { name, exact: true }).click();
  }

  try {
    await page.goto(`${url}/?folder=${encodeURIComponent(project.root)}`);
    await statusBar(/Ralph 0\/5/);
    await pane.locator(".pane-header").click();
    await row("Parse the file: open").click();
    await page.getByRole("tab", { name: "PRD.md" }).waitFor();

    await press("Step");
    await row("Parse the file: done").waitFor();

    await press("Run");
    await row("Sum the columns: under way").waitFor();
    await press("Pause After This Iteration");
    await statusBar(/paused/);
    project.release("2");
    await statusBar(/Ralph 2\/5, paused/);
    assert.equal(project.calls().length, 2);

    project.release("3");
    await press("Resume");
    await row("Guess the encoding: blocked").waitFor();
    await row("Print the table: under way").waitFor();
    await page.getByText("Task 4 of 5").waitFor();
    await shoot("running");

    await press("Stop");
    await row("Print the table: open").waitFor();
    await page.getByText("Stopped on request").waitFor();

    console.log("A run in a terminal");
    for (const call of ["4", "5", "6"]) project.release(call);
    await project.ralph(["run"]);
    await statusBar(/Ralph 4\/5, 1 blocked/);
  } finally {
    await shoot("last");
    await browser.close();
  }
}

try {
  await drive(await startEditor());
  console.log(`It works. The screenshots are in ${flags.out}`);
} finally {
  await sandbox.dispose();
}
