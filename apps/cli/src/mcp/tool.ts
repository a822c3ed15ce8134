import * as z from "zod";
import type { Context } from "../context.ts";

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  description: string;
  /** Clients ask the user before all but "reads". "acts" runs agents or commands, or ends them. */
  effect: "reads" | "writes" | "acts";
  input: Shape;
  /** As for a command: it may change what waits for a person, so the monitor is told afterwards. */
  restates?: boolean;
  /** Errors are thrown, and warnings go to `context.output`. Both reach the client. */
  run(input: z.infer<z.ZodObject<Shape>>, context: Context): object | Promise<object>;
}

/** Lets `run` infer its input. */
export const defineTool = <Shape extends z.ZodRawShape>(tool: Tool<Shape>): Tool<Shape> => tool;

export const text = (meaning: string): z.ZodOptional<z.ZodString> => z.string().optional().describe(meaning);

export const flag = (meaning: string): z.ZodOptional<z.ZodBoolean> => z.boolean().optional().describe(meaning);

export const PROJECT = { project: text("A project's name or path. Default: the one that the server was started in") };

export const LIST = { ...PROJECT, task_list: text("A task list's file, in place of the project's usual one") };

/** Models write the id 3 as a number as often as a string. */
export const TASK_ID = z.union([z.string(), z.number()]).transform(String);
