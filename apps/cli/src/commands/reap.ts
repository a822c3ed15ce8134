import { reap, restateProject } from "@ralph/loop";
import { defineCommand } from "../command.ts";

export const command = defineCommand({
  options: (parser) => parser,
  run: (_, { env, home }) => reap(env, (workspace) => restateProject({ workspace, env, home })),
});
