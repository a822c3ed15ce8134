import { reap } from "@ralph/loop";
import { defineCommand } from "../command.ts";

export const command = defineCommand({ options: (parser) => parser, run: (_, { env }) => reap(env) });
