import { RalphError } from "@ralph/core/errors";
import type { Context } from "../context.ts";

/** Asks a yes-or-no question whose default is no. Without a terminal it refuses, since nobody could answer. */
export async function confirm({ interactive }: Context, question: string): Promise<boolean> {
  if (!interactive) {
    throw new RalphError(`There is no terminal to ask on: ${question}`, { hint: "Add --yes to go ahead." });
  }
  const prompts = await import("@clack/prompts");
  return (await prompts.confirm({ message: question, initialValue: false })) === true;
}
