import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { apiReport, publishedExports, REPORT_FILE } from "../scripts/public-api.ts";

const REMEDY = "If the change is meant, run `pnpm --filter @ralph/core api`";

test("the public API is the one in the checked-in report", () => {
  expect(apiReport(), REMEDY).toBe(readFileSync(REPORT_FILE, "utf8"));
});

test("the published package exports the top-level modules, and no others", () => {
  expect(manifest.publishConfig.exports, REMEDY).toEqual(publishedExports());
});
