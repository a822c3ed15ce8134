import type { Act, Issue } from "@ralph/forge/forge";
import { expect, test } from "vitest";
import { approve } from "./approval.ts";

const [writer, outsider] = ["writer", "outsider"].map(
  (by) =>
    (atMs: number): Act => ({ by, atMs }),
) as [(at: number) => Act, (at: number) => Act];

function judge(issue: Partial<Issue>, labelled: Act | null, edits: Act[] | null, earlier?: string) {
  const forge = { history: async () => ({ labelled, edits }), canWrite: async (login: string) => login === "writer" };
  return approve(
    forge,
    { title: "A", body: "", author: "outsider", updatedMs: 9, ...issue } as Issue,
    "ralph",
    earlier,
  );
}

test.for([
  ["a writer wrote it", { author: "writer" }, null, null, true],
  ["a template labelled it", {}, outsider(1), [], false],
  ["a writer labelled it after its last edit", {}, writer(5), [outsider(4), writer(6)], true],
  ["it was edited after the label", {}, writer(5), [outsider(6)], false],
  ["it was edited in the same second", {}, writer(5), [outsider(5)], false],
  ["someone else edited a writer's", { author: "writer" }, writer(5), [outsider(6)], false],
  ["edits are unknown, and nothing followed the label", {}, writer(9), null, true],
  ["edits are unknown, and something followed", {}, writer(5), null, false],
] as const)("%s", async ([, issue, labelled, edits, isApproved]) => {
  expect("approval" in (await judge(issue, labelled, edits && [...edits]))).toBe(isApproved);
});

test("an approval outlasts later comments, but not another text", async () => {
  const { approval } = (await judge({}, writer(9), null)) as { approval: string };

  expect(await judge({ updatedMs: 20 }, writer(9), null, approval)).toEqual({ approval });
  expect(await judge({ updatedMs: 20, body: "More" }, writer(9), null, approval)).toHaveProperty("refusal");
});
