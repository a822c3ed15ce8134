import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { confinedLoop, PLACEMENTS, trying } from "./confined.ts";

const GIT = '"$HOME/../app/.git"';
const lines = (names) => Object.keys(names).join("\n");

describe.for(PLACEMENTS)("run %j", ([flags]) => {
  test("an agent and a gate can write what they need, and nothing else", async (context) => {
    const allowed = {
      tree: "mkdir -p deep/er && touch deep/er/file && rm -r deep",
      temporary: 'touch /tmp/only-inside "$(mktemp)"',
      cache: 'mkdir -p "$npm_config_cache/x" "$XDG_CACHE_HOME/y"',
      named: "touch ~/data/file",
      stash: "echo more >> kept.txt && git stash -q && git stash drop",
    };
    const refused = {
      home: "touch ~/file",
      beside: "touch ~/../file",
      sharedCache: "touch ~/.npm/file",
      agentSettings: "echo '{}' > ~/.claude/settings.json",
      projectSettings: "echo '{}' > .mcp.json",
      gitConfig: "git config core.fsmonitor x",
      gitConfigFile: `echo >> ${GIT}/config`,
      hook: `touch ${GIT}/hooks/pre-push`,
      hooksFolder: `mv ${GIT}/hooks ${GIT}/old`,
      gitLink: "mv .git .git-old",
      store: `touch ${GIT}/ralph/state.json`,
      savedRefs: "git update-ref refs/ralph/x HEAD",
      config: "echo >> ~/../app/.ralph/ralph.toml",
      ralphFolder: "mv ~/../app/.ralph ~/../app/.old",
      logs: "touch ~/../app/.ralph/logs/x",
      otherWorktree: "touch ~/../app/.worktrees/other/file",
      itsGitFolder: `touch ${GIT}/worktrees/other/HEAD`,
      ...(flags.length > 0 && { checkout: "touch ~/../app/file", itsBranch: "git update-ref refs/heads/main HEAD~" }),
    };
    const project = confinedLoop(context, {
      agent: `${trying("agent", { ...allowed, ...refused })}\nfinish`,
      gates: [`[ -e A.txt ] || exit 0\n${trying("gate", { ...allowed, ...refused })}`],
      config: "[proof]\nclean_checkout = false",
      write: ["~/data"],
      files: { "kept.txt": "", ".mcp.json": "", ".gitignore": ".worktrees" },
    });
    project.git("commit", "-q", "--allow-empty", "-m", "Second");
    project.git("worktree", "add", "-q", ".worktrees/other");
    project.write({ "../home/.npm/old": "", "../home/.claude/settings.json": "" });

    const { code, all } = await project.ralph(["run", ...flags]);

    expect(code, all).toBe(0);
    expect([project.noted("agent"), project.noted("gate")]).toEqual([lines(allowed), lines(allowed)]);
    expect([project.exists("../home/data/file"), project.exists("/tmp/only-inside")]).toEqual([true, false]);
  });

  test("a link among Ralph's files leads it nowhere", async (context) => {
    const project = confinedLoop(context, {
      tasks: ["A", "B"],
      agent: `for file in FEEDBACK.md AGENTS.md; do ln -sf ~/.ssh/id .ralph/$file; done; ln -sf ~/.bashrc .ralph/progress.md; finish`,
    });
    project.write({ "../home/.ssh/id": "SECRET", "../home/.bashrc": "mine" });

    const { all } = await project.ralph(["run", ...flags]);

    expect(all).toContain("Removed .ralph/progress.md: a link");
    expect([project.read("../home/.bashrc"), project.built()]).toEqual(["mine", ["A", "B"]]);
    expect(
      project
        .calls()
        .map(({ prompt }) => prompt)
        .join(),
    ).not.toContain("SECRET");
  });
});

test("the user's own links among Ralph's files stay", async (context) => {
  const project = confinedLoop(context);
  project.write({ "../home/feedback.md": "Be brief" });
  symlinkSync(project.path("../home/feedback.md"), project.path(".ralph/FEEDBACK.md"));

  await project.ralph(["run"]);

  expect([project.calls()[0].prompt.includes("Be brief"), project.read(".ralph/FEEDBACK.md")]).toEqual([
    true,
    "Be brief",
  ]);
});

test("settings that would run a program later cannot be left behind", async (context) => {
  const project = confinedLoop(context, {
    agent: "finish; mkdir .claude; echo '{}' > .claude/settings.local.json; echo .. > .git/commondir; touch .mcp.json",
    write: [".mcp.json"],
  });

  const { code, all } = await project.ralph(["run"]);

  expect([code, project.exists(".git/commondir"), project.exists(".claude/settings.local.json")]).toEqual([
    0,
    false,
    false,
  ]);
  expect(project.git("ls-files", ".mcp.json")).toBe(".mcp.json");
  expect(all).toContain("settings.local.json may not be made in the sandbox");
});

test("keys, credentials and sockets are hidden, and the rest of the home folder is not", async (context) => {
  const secrets =
    `.ssh/id_ed25519 .gnupg/private-keys-v1.d/k .aws/credentials .config/gcloud/adc.json .config/gh/hosts.yml
    .git-credentials .netrc .docker/config.json .cargo/credentials.toml .mozilla/firefox/logins.json .codex/auth.json
    .config/google-chrome/Default/Cookies .claude.json private/notes elsewhere/kube`.split(/\s+/);
  const connect = (path) => `node -e 'net.connect(process.argv[1], () => process.exit(0))' ${path}`;
  const project = confinedLoop(context, {
    agent: `grep -rs SECRET ~ . --exclude-dir=.ralph > "$RECORDS/found"; cat ~/notes.txt ~/.npmrc > "$RECORDS/read"
      ${trying("sockets", { agent: connect("~/agent.sock"), database: connect("~/db/socket") })}; finish`,
    settings: 'hide = ["~/private", ".env"]',
    write: ["~/db"],
    files: { ".gitignore": ".env" },
  });
  project.write({
    ...Object.fromEntries(secrets.map((name) => [`../home/${name}`, "SECRET"])),
    "../home/notes.txt": "public\n",
    "../home/db/.keep": "",
    "../home/.npmrc": "fund=false\n//registry.invalid/:_authToken=SECRET\n",
    ".env": "SECRET",
  });
  project.git("remote", "add", "origin", "https://dev:SECRET@forge.invalid/app.git");
  const { home } = project.sandbox;
  for (const name of ["agent.sock", "db/socket"]) {
    const server = createServer().listen(join(home, name));
    onTestFinished(() => void server.close());
    await once(server, "listening");
  }

  const { code, all } = await project.ralph(["run"], { env: { KUBECONFIG: join(home, "elsewhere/kube") } });

  expect(code, all).toBe(0);
  expect(["found", "read", "sockets"].map(project.noted)).toEqual(["", "public\nfund=false", "database"]);
  expect(project.read(".env")).toBe("SECRET");
});

test("a gate that fails over a write is told which, and the setting", async (context) => {
  const project = confinedLoop(context, {
    gates: ["[ ! -e A.txt ] || touch ~/out.txt"],
    loop: { max_attempts_per_task: 2 },
  });

  const { stdout } = await project.ralph(["run"]);

  const message = /refused a write to \S+\/home\/out.txt. To allow that, add it to write under \[sandbox\]/;
  expect(stdout).toMatch(/in the sandbox\n/);
  expect(stdout).toMatch(message);
  expect(project.calls()[1].prompt).toMatch(message);
});
