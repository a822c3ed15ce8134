import { WITH_INSTALL, withMockModel } from "@ralph/testkit/agent-clis";
import { useSandbox } from "@ralph/testkit/project";
import { useVm } from "@ralph/testkit/sshd-vm";
import { expect, test } from "vitest";
import { eventually, useDashboard } from "./dashboard.ts";

test(
  "Claude Code's work and its commit under `ralph run` reaches the page over SSH, live",
  WITH_INSTALL,
  async (context) => {
    const sandbox = useSandbox();
    const project = sandbox.project(
      {
        "TASKS.md": "- [ ] Fix add\n",
        "math.js": "exports.add = (a, b) => a - b;\n",
        "test.js": 'require("assert").equal(require("./math").add(2, 3), 5);\n',
        ".ralph/ralph.toml": '[gates]\ncommands = ["node test.js"]\n',
      },
      { name: "calculator" },
    );
    const scenario = [
      { text: "I will see the test fail first.", tools: [{ shell: "node test.js" }] },
      { tools: [{ read: "math.js" }] },
      { tools: [{ edit: "math.js", old: "exports.add = (a, b) => a - b;", new: "exports.add = (a, b) => a + b;" }] },
      // Holds the agent until the test has seen it at work.
      { tools: [{ shell: "while [ ! -e ../go-on ]; do sleep 0.1; done" }] },
      { tools: [{ read: "TASKS.md" }] },
      { tools: [{ write: "TASKS.md", content: "- [x] Fix add\n" }] },
      { tools: [{ shell: "git commit -am Add" }] },
      { text: "It adds now." },
    ];
    const model = await withMockModel(context, project, scenario, { agents: ["claude"] });
    const vm = await useVm(context, sandbox, { name: "far", watchDir: sandbox.env.RALPH_STREAM_DIR });
    const { page, panel, feed, rows } = await useDashboard(context, {}, { sandbox, vms: [vm.entry] });
    await page.getByText("No loops yet").waitFor();

    const run = model.start(["run", "--agent", "claude", "--prd-file", "TASKS.md"]);

    const card = () => panel("far").getByRole("article").innerText();
    await eventually(card).toMatch(/calculator.*main.*Running.*Fix add.*0 of 1 done.*go-on/s);
    expect(await page.title()).toBe("1 running · Ralph");

    // The rest of the run happens while the VM cannot be reached.
    vm.relay.block();
    await eventually(card).toContain("Disconnected");
    project.write({ "../go-on": "" });
    const { code, all } = await run.finished;
    expect(code, all).toBe(0);
    vm.relay.restore();

    await eventually(card).toMatch(/\$0\.\d\d.*Completed.*1 of 1 done/s);
    expect(await page.title()).toBe("All completed · Ralph");
    await eventually(() => page.getByRole("contentinfo").innerText()).toMatch(/1\s+commits\/hr/);
    expect(project.git("rev-list", "--count", "HEAD")).toBe("2");
    const commit = project.git("rev-parse", "HEAD").slice(0, 7);
    const story = [
      "Task 1 of 1: Fix add",
      "I will see the test fail first.",
      "Editing math.js",
      "It adds now.",
      `Done: Fix add (${commit}) · checked`,
    ];
    await eventually(async () => (await rows("far")).filter((row) => story.includes(row))).toEqual(story);

    const row = (text) => feed("far").getByRole("listitem").filter({ hasText: text });
    await row("exit 1").getByRole("button").click();
    await row("Editing math.js").getByRole("button").click();
    await eventually(() => row("exit 1").innerText()).toContain("AssertionError");
    await eventually(() => row("Editing math.js").innerText()).toContain("+exports.add = (a, b) => a + b;");
  },
);
