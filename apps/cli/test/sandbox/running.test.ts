import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createLoop, until } from "@ralph/testkit/project";
import { requireProgram } from "@ralph/testkit/requirements";
import { describe, expect, test } from "vitest";
import { addPrograms, confinedLoop, PLACEMENTS, trying } from "./confined.ts";

/** It writes for as long as it lives, and has left its session and its environment. */
const DAEMON = `setsid env -i "$(command -v bash)" -c 'trap "" TERM; while :; do echo >> "$0"; read -t 0.02 <> <(:); done' "$RECORDS/beat" >/dev/null 2>&1 &
  until [ -s "$RECORDS/beat" ]; do sleep 0.02; done`;

const untilDaemonEnds = (project) =>
  until(async () => {
    const before = project.read("../records-app/beat");
    await new Promise((resolve) => setTimeout(resolve, 500));
    return project.read("../records-app/beat") === before;
  });

test("variables: a short list, more by name, and an agent's key for it alone", async (context) => {
  const show = (who) => `env | grep -E '=made-up$' | cut -d= -f1 | sort > ~/../records-app/${who}`;
  const project = confinedLoop(context, {
    agent: `${show("agent")}; cat "$CLAUDE_CONFIG_DIR/settings.json" > "$RECORDS/settings"
      cd "$CLAUDE_CONFIG_DIR"; echo changed > settings.json; echo '{"new":1}' > x; mv x .credentials.json; cd -; finish; result done`,
    format: "claude",
    gates: [show("gate")],
    settings: 'env = ["APP_*"]\nagent_env = ["MODEL_KEY"]',
  });
  project.write({ "../home/.claude/settings.json": "mine", "../home/.claude/.credentials.json": "{}" });
  const names = "ANTHROPIC_API_KEY OPENAI_API_KEY GITHUB_TOKEN AWS_SECRET_ACCESS_KEY APP_MODE MODEL_KEY".split(" ");

  await project.ralph(["run"], { env: Object.fromEntries(names.map((name) => [name, "made-up"])) });

  expect(["agent", "gate", "settings"].map(project.noted)).toEqual([
    "ANTHROPIC_API_KEY\nAPP_MODE\nMODEL_KEY",
    "APP_MODE",
    "mine",
  ]);
  const saved = ["settings.json", ".credentials.json"].map((name) => project.read(`../home/.claude/${name}`).trim());
  expect(saved).toEqual(["mine", '{"new":1}']);
});

describe.for(PLACEMENTS)("run %j", ([flags]) => {
  test("an agent can commit, emit and remember, and the monitor is fed", async (context) => {
    const project = confinedLoop(context, {
      agent: `${trying("agent", {
        commit: "touch one && git add one && git commit -qm Mine",
        emit: "ralph emit build.note hello",
        memory: "ralph tools memory add 'Use tabs'",
        passItself: "cd ~/../app; env -u RALPH_ROLE -u RALPH_WORKSPACE_ROOT ralph task done 1",
      })}; finish; echo For the feed`,
    });

    const { code, all } = await project.ralph(["run", ...flags]);

    expect([code, project.noted("agent"), project.git("show", "main:one")], all).toEqual([
      0,
      "commit\nemit\nmemory",
      "",
    ]);
    expect(await project.json(["events"])).toContainEqual(expect.objectContaining({ payload: "hello" }));
    expect(await project.json(["tools", "memory", "list"])).toMatchObject([{ content: "Use tabs" }]);
    const logs = readdirSync(project.path("../streams")).map((name) => project.read(`../streams/${name}`));
    expect(logs.join()).toContain("For the feed");
  });

  test("a kill ends all that runs inside, and the next run carries on", async (context) => {
    const project = confinedLoop(context, { agent: `[ $call = 2 ] || { touch draft; ${DAEMON}; sleep 600; }; finish` });
    const first = project.start(["run", ...flags]);
    await until(() => project.exists("../records-app/beat"));

    process.kill(first.pid, "SIGKILL");
    await untilDaemonEnds(project);

    expect((await project.json(["run", ...flags])).tasks).toMatchObject([{ status: "done", attempts: 1 }]);
    expect(project.git("show", "main:draft")).toBe("");
  });
});

test("its processes are its own, and end with the command", async (context) => {
  const project = confinedLoop(context, {
    agent: `${DAEMON}; ${trying("agent", { own: "kill -0 $$", test: `kill -0 ${process.pid}` })}; finish`,
  });

  await project.ralph(["run"]);

  expect(project.noted("agent")).toBe("own");
  await untilDaemonEnds(project);
});

test("a timeout and a stop leave the agent time to tidy up", async (context) => {
  const project = confinedLoop(context, {
    agent: `trap 'sleep 0.2; touch "$RECORDS/tidied-$call"; exit 1' TERM; touch "$RECORDS/up-$call"; sleep 600 & wait`,
    loop: { runner_timeout_seconds: 5 },
  });
  const run = project.start(["run"]);
  await until(() => project.exists("../records-app/up-2"));

  await project.ralph(["loops", "stop", "--now"]);

  expect((await run.finished).stdout).toContain("timeout");
  expect([1, 2].map((call) => project.exists(`../records-app/tidied-${call}`))).toEqual([true, true]);
});

describe("it fails closed", () => {
  test.for([
    ["not installed", null, /needs bwrap.*apt install bubblewrap/s],
    ["denied", "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1", /uid map.*apparmor/s],
  ])("where bubblewrap is %s", async ([_, script, message], context) => {
    const project = confinedLoop(context, { gates: ["touch ~/ran"] });
    const path = join(project.sandbox.bin, "bwrap");
    rmSync(path);
    if (script) project.write({ [path]: script });

    const [run, diagnosis] = [await project.ralph(["run"]), await project.ralph(["diagnose"])];

    expect([run.code, project.calls(), project.exists("../home/ran"), diagnosis.code]).toEqual([1, [], false, 1]);
    expect(run.stderr).toMatch(message);
    expect(diagnosis.stdout).toMatch(message);
  });

  test("in the middle of a run, with no attempt used", async (context) => {
    const project = confinedLoop(context, { agent: 'finish; touch "$RECORDS/broken"' });
    const path = join(project.sandbox.bin, "bwrap");
    rmSync(path);
    project.write({ [path]: `#!/bin/sh\n[ -e '${project.records}/broken' ] && exit 1\nexec /usr/bin/bwrap "$@"` });

    const { code, all } = await project.ralph(["run"]);

    expect([code, all.includes("The sandbox cannot start"), project.calls().length]).toEqual([1, true, 1]);
  });
});

test("diagnose tries it, and a dry run says what it allows", async (context) => {
  const project = confinedLoop(context, { settings: 'network = ["example.invalid"]', format: "claude" });
  project.write({ "../home/.ssh/id": "" });

  const { stdout, stderr } = await project.ralph(["run", "--dry-run"]);

  expect(stderr).toBe("");
  expect(stdout).toMatch(/Writable .*records-app.*not .*\.git\/config.*\nHidden .*home\/\.ssh.*\n/);
  expect(stdout).toContain("Network  example.invalid; for the agent also api.anthropic.com");
  expect([project.exists(".git/ralph/sandbox"), project.exists("../home/.cache")]).toEqual([false, false]);
  expect((await project.json(["diagnose"])).checks).toContainEqual(
    expect.objectContaining({ area: "sandbox", level: "ok" }),
  );
});

describe("wrap", () => {
  const wrapping = (context, wrap, options = {}) => {
    const project = confinedLoop(context, options);
    const config = project.read(".ralph/ralph.toml").replace(/write = .*/, `wrap = ${JSON.stringify(wrap)}`);
    project.write({ ".ralph/ralph.toml": config });
    project.git("commit", "-qam", "Wrap");
    rmSync(join(project.sandbox.bin, "bwrap"));
    return project;
  };

  test.for([['env -i PATH="$PATH" HOME="$HOME" BOX=1'], [["env", "BOX=1"]]])(
    "%j starts each command",
    async ([wrap], context) => {
      const project = wrapping(context, wrap, { agent: '[ "$BOX" ] && finish', gates: ['[ "$BOX" ]'] });
      project.write({ ".git/hooks/pre-commit": '#!/bin/sh\n[ "$BOX" ]' });

      expect((await project.json(["run"])).tasks).toMatchObject([{ status: "done", attempts: 1 }]);
    },
  );

  test("with a temporary folder of its own still shows a patched dependency", async (context) => {
    const wrap = `${requireProgram(context, "bwrap")} --dev-bind / / --tmpfs "$HOME/../tmp"`;
    const project = wrapping(context, wrap, {
      files: { ".gitignore": "node_modules\n" },
      agent: "echo '// mine' >> node_modules/pad/index.js; finish",
    });
    project.write({ "node_modules/pad/index.js": "" });

    expect((await project.json(["run"])).tasks).toMatchObject([{ flags: [{ kind: "patched_dependency" }] }]);
  });

  test("that does not start refuses the run", async (context) => {
    const project = wrapping(context, "no-such-engine run");

    const { code, stderr } = await project.ralph(["run"]);

    expect([code, project.calls()]).toEqual([1, []]);
    expect(stderr).toMatch(/no-such-engine.*Check wrap/s);
  });
});

test("the command that is suggested after a run in the sandbox stays in it", async (context) => {
  const config = '[sandbox]\nwrite = ["../records-app"]';
  const project = createLoop({ tasks: ["A"], agent: 'echo "BLOCKED: Which port?"', config });
  addPrograms(context, project, "bwrap");
  await project.ralph(["run", "--sandbox"]);

  expect((await project.ralph(["answer", "1", "81"])).stdout).toContain("Carry on with: ralph run --sandbox");
});

test("so do the ones for a prompt, and for the monitor's alert if the run dies", async (context) => {
  const agent = `date +%N > note.txt; touch "$RECORDS/started"; await_release look`;
  const project = createLoop({ agent, config: '[sandbox]\nwrite = ["../records-app"]' });
  addPrograms(context, project, "bwrap");

  const run = project.start(["run", "--sandbox", "-p", "Tidy", "--max-iterations", "1"]);
  await until(() => project.exists(`${project.records}/started`));
  const notes = `${project.sandbox.home}/.ralph/monitor`;
  const { runs } = JSON.parse(project.read(`${notes}/${readdirSync(notes).find((name) => name.endsWith(".json"))}`));
  project.release("look");

  expect(runs).toMatchObject([{ command: "ralph run -p Tidy --sandbox" }]);
  expect((await run.finished).all).toContain("ralph run -p Tidy --sandbox");
});
