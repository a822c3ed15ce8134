import { clientFor } from "@ralph/testkit/forge/client";
import { hasGitea, NO_GITEA, startGitea } from "@ralph/testkit/forge/gitea";
import { createLoop } from "@ralph/testkit/project";
import { skipOrFailInCi } from "@ralph/testkit/requirements";
import { expect, onTestFinished, test } from "vitest";
import { connectForge } from "../src/connect.ts";

test("Gitea's lists are read to their end, and its traps are avoided", async (context) => {
  if (!hasGitea) skipOrFailInCi(context, NO_GITEA);
  const gitea = await startGitea();
  onTestFinished(gitea.stop);
  const project = createLoop();
  const { owner, label } = await gitea.host(project);
  const apiUrl = `${gitea.url}/api/v1`;
  const connect = (repo: string, value: string) =>
    connectForge({ kind: "gitea", apiUrl, host: "", repo }, { value, origin: "GITEA_TOKEN" });
  const { full_name: repo } = await owner("GET");
  const forge = connect(repo, gitea.tokens.bot);
  for (let number = 1; number <= 52; number++) {
    await owner("POST /issues", { title: `Issue ${number}`, labels: [label] });
    await owner("POST /issues/1/comments", { body: `Comment ${number}` });
  }
  const wontfix = await owner("POST /labels", { name: "Status/Won't Fix", color: "#ffffff" });
  await owner("POST /issues", { title: "Dropped", labels: [wontfix.id], closed: true });

  expect(await forge.openIssues("ralph")).toHaveLength(52);
  expect(await forge.comments(1)).toHaveLength(52);
  expect(await forge.openIssues("unknown")).toEqual([]);
  expect(await forge.issue({ repo, number: 53 })).toMatchObject({ state: "dropped" });

  for (const name of ["release/1", "ralph/pr/1"]) await owner("POST /branches", { new_branch_name: name });
  for (const base of ["main", "release/1"]) {
    expect(await forge.findRequest("ralph/pr/1", base)).toBeNull();
    const { number } = await forge.createRequest({ head: "ralph/pr/1", base, title: "A", body: "" });
    expect(await forge.findRequest("ralph/pr/1", base)).toMatchObject({ number, state: "open" });
  }

  for (const each of [forge, connect(repo, gitea.tokens.owner)]) {
    await each.requireAccess(["issues", "pulls"]);
    expect(await Promise.all(["owner", "bot", "outsider"].map(each.canWrite))).toEqual([true, true, false]);
  }
  const site = clientFor(apiUrl, gitea.tokens.owner);
  await site("POST /orgs", { username: "team" });
  await site("POST /orgs/team/repos", { name: "app" });
  await site("PUT /repos/team/app/collaborators/bot", { permission: "write" });
  await expect(connect("team/app", gitea.tokens.bot).requireAccess([])).rejects.toThrow("Only an admin");
  await site("PUT /repos/team/app/collaborators/bot", { permission: "admin" });
  const asAdmin = connect("team/app", gitea.tokens.bot);
  await asAdmin.requireAccess([]);
  expect([await asAdmin.canWrite("owner"), await asAdmin.canWrite("outsider")]).toEqual([true, false]);
});
