import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { RALPH_BIN } from "@ralph/testkit/paths";
import { expect, onTestFinished } from "vitest";

/** The SDK's client, on a `ralph mcp` that runs in `cwd`. Whatever the server writes that is no message fails the test. */
export async function connect(sandbox, cwd, { env = {}, options = {} } = {}) {
  // The transport would add variables of the real user's.
  const variables = Object.entries({ ...sandbox.env, ...env }).map(([name, value]) => `${name}=${value}`);
  const args = ["-i", ...variables, process.execPath, RALPH_BIN, "mcp"];
  const transport = new StdioClientTransport({ command: join(sandbox.bin, "env"), args, cwd, env: sandbox.env });
  const client = new Client({ name: "test", version: "1" }, options);
  const errors = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(transport);
  onTestFinished(async () => {
    await client.close();
    expect(errors).toEqual([]);
  });

  async function textOf(name, input, isError) {
    const result = await client.callTool({ name, arguments: input }, { timeout: 170_000 });
    const { text } = result.content[0];
    expect(result.isError ?? false, text).toBe(isError);
    return text;
  }
  return {
    client,
    pid: transport.pid,
    call: async (name, input = {}) => JSON.parse(await textOf(name, input, false)),
    refusal: (name, input = {}) => textOf(name, input, true),
  };
}

/** A loop that a server started belongs to no process of the test's. */
export function stopLoopsAtEnd(project) {
  onTestFinished(() => project.ralph(["loops", "stop"]).then(() => {}));
}
