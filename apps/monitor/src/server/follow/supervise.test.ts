import { RalphError } from "@ralph/core/errors";
import { expect, test } from "vitest";
import { LoginError } from "../ssh/credentials.ts";
import { retryDelay } from "./supervise.ts";

test("retries slow down to a limit, and much further after a refused login", () => {
  const delays = (problem: RalphError, random: number) => [1, 2, 3, 5000].map((n) => retryDelay(n, problem, random));

  expect(delays(new RalphError("down", { hint: "" }), 1)).toEqual([250, 500, 1000, 15_000]);
  expect(delays(new RalphError("down", { hint: "" }), 0)).toEqual([125, 250, 500, 7500]);
  expect(delays(new LoginError("refused", { hint: "" }), 1)).toEqual([5000, 10_000, 20_000, 600_000]);
});
