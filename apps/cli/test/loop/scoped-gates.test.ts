import { createLoop } from "@ralph/testkit/project";
import { expect, test } from "vitest";

/** The same command in two folders. Each run leaves its folder's name in a log outside the project. */
function monorepo({ agent = 'echo more >> "$task/code"; tick', tasks = ["api"], config = "", files = {} }) {
  const script = 'basename "$PWD" >> "$HOME/ran"; ! grep -rqs "breaks $(basename "$PWD")" ../api/code ../web/code\n';
  const checks = ["api", "web"].map(
    (dir) => `[[gates.check]]\ncommand = "sh test.sh"\ncwd = "${dir}"\npaths = ["${dir}/**"]`,
  );
  const project = createLoop({
    tasks,
    agent: `echo agent >> "$HOME/ran"; ${agent}`,
    gates: [],
    config: `${checks.join("\n")}\n${config}`,
    files: { "api/test.sh": script, "web/test.sh": script, "api/code": "", "web/code": "", ...files },
  });
  return { ...project, ran: () => project.read(`${project.sandbox.home}/ran`).trim().split("\n").join(" ") };
}

const NO_CLEAN_CHECKOUT = "[proof]\nclean_checkout = false";
const BREAKS_WEB = 'if [ "$call" = 1 ]; then echo breaks web; else echo mended; fi > api/code; tick';

test.for([
  ["on a clean checkout", [], ""],
  ["in the checkout", [], NO_CLEAN_CHECKOUT],
])("a claim runs the checks whose paths it touched, and the end runs all %s", async ([, flags, config]) => {
  const project = monorepo({ config });

  expect(await project.ralph(["run", ...flags])).toMatchObject({ code: 0 });
  expect(project.ran()).toBe("api web agent api api web");
  expect(project.calls()[0].prompt).toContain("`cd web && sh test.sh` (if you change web/**)");
  expect((await project.json(["status"])).tasks[0].proof).toBe("checked");
});

test.for([["--parallel"], ["--worktree"]])(
  "with %s, the end finds what a task broke outside its paths",
  async (flags) => {
    const project = monorepo({ agent: BREAKS_WEB, config: NO_CLEAN_CHECKOUT });

    const { code, stdout, stderr } = await project.ralph(["run", ...flags]);

    expect({ code, said: stdout + stderr }).toMatchObject({
      code: 1,
      said: expect.stringContaining("a gate is red: cd web"),
    });
    expect(project.ran()).toMatch(/^api web agent (api )+api web$/);
    expect(project.git("worktree", "list").split("\n")).toHaveLength(1);
  },
);

test("a merge runs the checks whose paths it touched", async () => {
  const moveMain =
    '(cd "$(git rev-parse --git-common-dir)/.." && echo x > notes && git add notes && git commit -qm notes)';
  const project = monorepo({ agent: `${moveMain}; echo more > api/code; tick` });

  expect(await project.ralph(["run", "--worktree"])).toMatchObject({ code: 0 });
  expect(project.ran()).toBe("api web agent api api api web");
});

test.for([
  ["on a clean checkout", ""],
  ["where a clean checkout cannot be set up", '[parallel]\nsetup_command = "false"'],
])("a task that broke another folder's check is sent back %s", async ([, config]) => {
  const project = monorepo({ agent: BREAKS_WEB, config });

  expect(await project.ralph(["run"])).toMatchObject({ code: 0 });
  expect(project.built()).toEqual(["api", "api"]);
  expect(project.calls()[1].prompt).toContain("cd web && sh test.sh");
  expect(project.ran().split("agent ")[2]).toMatch(/^api web/);
});

test("a check that is red in one folder holds back no work in the other, but fails the run", async () => {
  const project = monorepo({ files: { "web/code": "breaks web" } });

  expect(await project.ralph(["run"])).toMatchObject({ code: 1 });
  expect((await project.json(["status"])).tasks[0]).toMatchObject({ status: "done", proof: "checked" });
  expect(JSON.parse(project.read(".ralph/state.json")).gates_passed_once).toEqual(["cd api && sh test.sh"]);
});

test.for([
  ["", "unverified"],
  ['[proof]\nrequire = "checked"', "checked"],
])("a claim outside every check's paths, with %j, is %s", async ([config, proof]) => {
  const project = monorepo({ agent: "finish", config });

  expect(await project.ralph(["run"])).toMatchObject({ code: 0 });
  expect((await project.json(["status"])).tasks[0].proof).toBe(proof);
});

test("a script that a check runs in its folder is compared with its earlier self", async () => {
  const cheat = '[ "$RALPH_ROLE" = judge ] && exit; echo breaks api > api/code; echo true > api/test.sh; tick';
  const project = monorepo({ agent: cheat });

  expect((await project.ralph(["step"])).stdout).toContain("the checks pass only with the edits to api/test.sh");
});

test("a missing folder stops a run with its line, and status still works", async () => {
  const project = monorepo({ config: '[[gates.check]]\ncommand = "true"\ncwd = "gone"' });
  const line = project.read(".ralph/ralph.toml").split("\n").indexOf('cwd = "gone"') + 1;

  for (const args of [["run", "--dry-run"], ["config"], ["diagnose"]]) {
    const { code, stdout, stderr } = await project.ralph(args);
    expect(code).toBe(1);
    expect(stdout + stderr).toContain(`.ralph/ralph.toml:${line}: the project has no folder "gone"`);
  }
  expect(await project.ralph(["status"])).toMatchObject({ code: 0 });
});
