import { crashWithForge } from "@ralph/testkit/forge/crash";
import { expect, test } from "vitest";
import { onGitea, requireGitea } from "./on-gitea.ts";

test("what could not work is refused at the start, with the remedy", async (context) => {
  const gitea = await requireGitea(context);
  const { project, env, owner } = await onGitea(context);
  const refusal = async (GITEA_TOKEN: string, label = "ralph"): Promise<string> => {
    const { code, stderr } = await project.ralph(["run", "--issues", label, "--pr", "-c", "forge.kind=gitea"], {
      env: { GITEA_TOKEN },
    });
    expect(code).toBe(1);
    return stderr;
  };

  expect(await refusal("")).toContain("Set GITEA_TOKEN");
  expect(await refusal("0123456789abcdef")).toContain("The token from GITEA_TOKEN is wrong or has expired");
  expect(await refusal(gitea.tokens.outsider)).toContain("may only be read with this token");
  expect(await refusal(await gitea.tokenWith("write:repository,read:issue"))).toContain("write:issue");
  expect(await refusal(env.GITEA_TOKEN, "rlaph")).toMatch(/no label "rlaph"[\s\S]*use one of: ralph/);
  project.git("commit", "-q", "--allow-empty", "-m", "Private");
  expect(await refusal(env.GITEA_TOKEN)).toMatch(/main has 1 commit that origin lacks[\s\S]*git push origin main/);
  project.git("switch", "-qc", "topic");
  expect(await refusal(env.GITEA_TOKEN)).toContain("origin has no branch topic");
  expect(project.calls()).toEqual([]);
  expect(await owner("GET /branches")).toHaveLength(1);
});

test("an outage and a rate limit are waited out, and use no attempt", async (context) => {
  const { project, run, file, owner, relay } = await onGitea(context, { tasks: null });
  await file("A");
  let [outages, limitedMs, nextCallMs] = [3, 0, 0];
  relay.interfere = ({ method, path }) => {
    if (limitedMs && path.startsWith("/api")) nextCallMs ||= Date.now();
    if (method === "POST" && path.endsWith("/comments") && outages-- > 0) return { status: 502 };
    if (method !== "POST" || !path.endsWith("/pulls") || limitedMs) return undefined;
    limitedMs = Date.now();
    return { status: 429, headers: { "retry-after": "2" } };
  };

  const { all } = await run("--issues", "ralph", "--pr");

  expect(await owner("GET /pulls"), all).toHaveLength(1);
  expect(nextCallMs - limitedMs).toBeGreaterThanOrEqual(2000);
  expect(all).toMatch(/HTTP 502[\s\S]*rate limit/);
  expect((await project.json(["status"])).tasks).toMatchObject([{ attempts: 1 }]);
});

test("kills and lost replies make no second request or comment", async (context) => {
  const { faults, story } = await crashWithForge(await requireGitea(context), { seed: 1, kills: 4 });

  expect(faults, story).toEqual([]);
});
