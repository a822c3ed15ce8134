import { RalphError } from "@ralph/core/errors";
import type { Context } from "../context.ts";
import { type JsonArgs, wantsJson } from "../usage/flags.ts";

/** Asks a yes-or-no question whose default is no. It refuses where nobody could answer, or JSON must stand alone. */
export async function confirm({ interactive }: Context, args: JsonArgs, question: string): Promise<boolean> {
  if (!interactive || wantsJson(args)) {
    const obstacle = interactive ? "With --json, nothing is asked" : "There is no terminal to ask on";
    throw new RalphError(`${obstacle}: ${question}`, { hint: "Add --yes to go ahead." });
  }
  const prompts = await import("@clack/prompts");
  return (await prompts.confirm({ message: question, initialValue: false })) === true;
}
