// Real `ralph run` processes, whose agent waits in each iteration until the test tells it what to do.
import { isAlive } from "@ralph/core/system/process-identity";
import { describeProcess } from "@ralph/core/system/process-table";
import { until } from "@ralph/testkit/project";
import { scriptedLoop } from "@ralph/testkit/scripted-loop";

const AGENT = 'echo "thinking in iteration $RALPH_ITERATION"; await_release $call; . "$RECORDS/$call/script"';

export const loopProject = (sandbox, options) => scriptedLoop(sandbox, { tasks: null, agent: AGENT, ...options });

/** Starts a run, and returns when its agent has the first prompt. */
export async function startLoop(project, args, options) {
  let calls = project.calls().length;
  const run = project.start(["run", ...args], options);

  /** Waits for the agent's next start. */
  async function nextTurn() {
    await until(() => project.calls()[calls] || run.child.exitCode !== null);
    const call = project.calls()[calls++];
    if (!call) throw new Error(`The run ended before its agent started:\n${run.output()}`);
    const agent = describeProcess(call.pid);
    return { prompt: call.prompt, agentIsAlive: () => isAlive(agent) };
  }

  /** Has the waiting agent run `script` and exit. */
  function finishTurn(script) {
    project.write({ [`${project.records}/${calls}/script`]: script });
    project.release(String(calls));
  }

  return { ...run, first: await nextTurn(), nextTurn, finishTurn };
}
