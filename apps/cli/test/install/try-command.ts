import { until } from "@ralph/testkit/project";
import { expect } from "vitest";

/** Has the `ralph` that `argv` starts run the demo, serve the page and load each file that ships beside it. */
export async function tryCommand(sandbox, argv, name) {
  const project = sandbox.project(
    { "ralph.yml": "event_loop:\n  max_iterations: 7\n", "TODO.md": "- [ ] 日本\n" },
    { name },
  );
  async function ralph(...args) {
    const { code, stdout, stderr } = await project.spawn([...argv, ...args]).finished;
    // Node's deprecation warnings would show here.
    expect([code, stderr], stdout).toEqual([0, ""]);
    return stdout;
  }

  expect(await ralph("demo")).toMatch(/Claim refused.*The task list is complete/s);
  expect(await ralph("config", "loop.max_iterations")).toContain("7");
  expect(await ralph("status", "--prd-file", "TODO.md")).toContain("日本");
  expect(JSON.parse(await ralph("schema", "ralph.toml")).title).toBe("ralph.toml");
  await ralph("tools", "memory", "add", "Locks work");
  expect(await ralph("tools", "memory", "list")).toContain("Locks work");

  const mcp = project.spawn([...argv, "mcp"], { stdin: "open" });
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  mcp.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`);
  await until(() => mcp.output().includes("\n"));
  mcp.child.stdin.end();
  expect(await mcp.finished).toMatchObject({ code: 0, stderr: "", stdout: expect.stringContaining('"name":"ralph"') });

  const monitor = project.spawn([...argv, "monitor", "--port", "0"]);
  const [url] = await until(() => /http:\/\/\S+(?=\s)/.exec(monitor.output()));
  const page = await (await fetch(url)).text();
  const script = await fetch(new URL(/[\w./]*_app\/[\w./-]+\.js/.exec(page)[0], url));
  expect([script.status, script.headers.get("content-type")]).toEqual([200, expect.stringContaining("javascript")]);
  await script.text();
  monitor.child.kill("SIGTERM");
  expect(await monitor.finished).toMatchObject({ code: 0, stderr: "" });
}
