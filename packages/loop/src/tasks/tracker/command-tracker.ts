import { RalphError } from "@ralph/core/errors";
import { parseJson } from "@ralph/core/system/fields";
import { oneLine } from "@ralph/core/system/text";
import { readChoice } from "@ralph/core/task-list/choice";
import { Unavailable } from "@ralph/forge/errors";
import { withoutToken } from "@ralph/forge/token";
import * as z from "zod/mini";
import type { Executor } from "../../exec/executor.ts";
import { OutputTail } from "../../exec/output-tail.ts";
import { SHELL } from "../../exec/shell-command.ts";
import type { Tracked, Tracker } from "./tracker.ts";
import { readWording } from "./wording.ts";

const TIMEOUT_MS = 120_000;
/** EX_TEMPFAIL. */
const TRY_LATER = 75;

const id = z.pipe(z.union([z.string().check(z.regex(/^\S{1,100}$/)), z.number()]), z.transform(String));
const tasksSchema = z.array(
  z.object({
    id,
    title: z.string(),
    description: z.nullish(z.string()),
    criteria: z.nullish(z.array(z.string())),
    verify: z.nullish(z.array(z.string())),
    url: z.nullish(z.url({ protocol: /^https?$/ })),
    priority: z.nullish(z.number()),
    model: z.nullish(z.string()),
    agent: z.nullish(z.string()),
    depends_on: z.nullish(z.array(id)),
    state: z.nullish(z.enum(["open", "done", "dropped"])),
    replies: z.nullish(z.array(z.string())),
  }),
);
const claimSchema = z.object({ claimed: z.boolean() });

interface Setup {
  command: string;
  label: string;
  identity: string;
  cwd: string;
  exec: Executor;
  /** Variables that nothing else gets. */
  secrets: NodeJS.ProcessEnv;
  signal: AbortSignal;
}

/** Any tracker, through a command that is given an action as its argument and JSON on standard input. */
export function commandTracker({ command, label, identity, cwd, exec, secrets, signal }: Setup): Tracker {
  let listed: z.infer<typeof tasksSchema> = [];
  const hide = (text: string): string =>
    Object.values(secrets).reduce((rest: string, value = "") => withoutToken(rest, { value }), text);

  async function run(action: string, input: object = {}): Promise<string> {
    const [stdout, stderr] = [[] as Buffer[], new OutputTail()];
    const { ending, code } = await exec.run({
      argv: [...SHELL, `${command.trim()} ${action}`],
      stdin: `${JSON.stringify({ label, loop: identity, ...input })}\n`,
      ...{ cwd, env: secrets, signal, timeoutMs: TIMEOUT_MS },
      onStdout: (chunk) => stdout.push(chunk),
      onStderr: (chunk) => stderr.push(chunk),
    });
    if (code === 0) return hide(Buffer.concat(stdout).toString());
    const why =
      oneLine(hide(stderr.text()).slice(-300), 300) || (code === null ? "it did not finish" : `status ${code}`);
    if (code === TRY_LATER || ending !== "exit") throw new Unavailable(`the tracker cannot be reached: ${why}`);
    throw new RalphError(`The tracker command failed to ${action}: ${why}`, {
      hint: `Correct command under [tracker]. For trouble that passes, have it exit with ${TRY_LATER}.`,
    });
  }

  async function ask<T>(schema: z.ZodMiniType<T>, action: string, input?: object): Promise<T> {
    const data = parseJson((await run(action, input)).replace(/^\ufeff/, ""));
    const { data: answer, error } = schema.safeParse(data);
    if (!error) return answer;
    const place = error.issues[0]?.path.join(".");
    const fault =
      data === undefined ? "is not JSON" : place ? `has a wrong or missing "${place}"` : "has the wrong shape";
    throw new RalphError(`What the tracker command prints for ${action} ${fault}.`, {
      hint: 'For list, print [{"id": "A-1", "title": "…"}]. For claim, print {"claimed": true}.',
    });
  }

  function track(task: (typeof listed)[number]): Tracked {
    const { id, state } = task;
    if (state === "done") return { id, state };
    if (state === "dropped") return { id, state: "withdrawn", reason: "the tracker has dropped it" };
    const { after, ...read } = readWording(task.title, task.description ?? "");
    const wording = {
      ...read,
      criteria: [...read.criteria, ...(task.criteria ?? [])],
      verify: [...read.verify, ...(task.verify ?? [])],
      priority: task.priority ?? read.priority,
      ...readChoice((part) => task[part]),
    };
    const blockers = (task.depends_on ?? []).map((other) => ({
      id: other,
      state: listed.find((each) => each.id === other)?.state ?? "open",
    }));
    return { id, state: "open", url: task.url ?? null, wording, blockers };
  }

  return {
    async read(known) {
      listed = [...new Map((await ask(tasksSchema, "list")).map((task) => [task.id, task])).values()];
      const gone = known.filter(({ id, isDone }) => !isDone && !listed.some((task) => task.id === id));
      const reason = "the tracker no longer lists it";
      return [...listed.map(track), ...gone.map(({ id }): Tracked => ({ id, state: "withdrawn", reason }))];
    },
    claim: async (id, text) => (await ask(claimSchema, "claim", { id, text })).claimed,
    // A note is a courtesy, so a command need not know this action.
    note: (id, text, { release }) =>
      run("note", { id, text, release }).then(
        () => {},
        (error) => {
          if (error instanceof Unavailable) throw error;
        },
      ),
    replies: async (id) =>
      (listed.find((task) => task.id === id)?.replies ?? []).map((text, index) => ({ id: index + 1, text })),
    close: async (id) => void (await run("close", { id })),
  };
}
