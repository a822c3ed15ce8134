import { rmSync } from "node:fs";
import { join } from "node:path";
import { createProject } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { planRoute } from "./route.ts";

function useSshConfig(config: string, more = {}) {
  const project = createProject({ ".ssh/config": "", ...more }, { git: false });
  project.write({ ".ssh/config": config.replaceAll("HOME", project.root) });
  const env = { ...project.sandbox.env, KEYS: "keys", SSH_AUTH_SOCK: "/agent" };
  const plan = (host: string, entry = {}) =>
    planRoute(
      { name: "vm", host, local: false, watchDir: "", folders: [], maxAgeMs: 1, ...entry },
      { home: project.root, env },
    );
  return { project, plan };
}

test("blocks, includes and paths with spaces reach the hop, with ~ as Ralph's home", async () => {
  const { project, plan } = useSshConfig(
    'Include more\nMatch host *.example\n  IdentityFile "~/a key"\n  UserKnownHostsFile "~/my hosts" /other\n',
    { ".ssh/more": "Host db?\n  HostName %h.example\n  Port 2202\n  User included\n" },
  );

  expect(await plan("db1")).toMatchObject([
    {
      host: "db1.example",
      port: 2202,
      user: "included",
      identityFiles: [project.path("a key")],
      defaultKeys: [],
      knownHostsFiles: [project.path("my hosts"), "/other", expect.any(String), expect.any(String)],
    },
  ]);
  const [plain] = await plan("plain");
  expect(plain).toMatchObject({ identityFiles: [], newKeysFile: project.path(".ssh/known_hosts") });
  expect(plain?.defaultKeys).toContain(project.path(".ssh/id_ed25519"));
});

test("tokens and variables in a key's path are filled in as ssh does for other paths", async () => {
  const path = `/%C/%h/%i/%k/%L/%l/%n/%p/%r/%u/%%h/\${KEYS}`;
  const { plan } = useSshConfig(`HostName real\nHostKeyAlias key\nIdentityFile ${path}\nUserKnownHostsFile ${path}\n`);

  const [hop] = await plan("me@vm:23");

  expect(hop?.newKeysFile).toMatch(/\/vm\/23\/me\/.*\/%h\/keys$/);
  expect(hop?.identityFiles).toEqual([hop?.newKeysFile]);
});

test("ssh is needed only where there is a config for it to read", async () => {
  const { project, plan } = useSshConfig("Port 23\n");
  rmSync(join(project.sandbox.bin, "ssh"));

  await expect(plan("vm")).rejects.toMatchObject({ hint: expect.stringContaining("Install the OpenSSH client") });
  rmSync(project.path(".ssh/config"));
  expect(await plan("me@VM:24")).toMatchObject([{ host: "vm", port: 24, user: "me" }]);
});

test.for([
  ["", "/agent"],
  ["IdentityAgent SSH_AUTH_SOCK", "/agent"],
  ["IdentityAgent $KEYS", "keys"],
  [`IdentityAgent "/\${KEYS}/an agent"`, "/keys/an agent"],
  ["IdentityAgent none", undefined],
])("the agent's socket with %j", async ([config = "", socket]) => {
  expect((await useSshConfig(config).plan("vm"))[0]?.agentSocket).toBe(socket);
});

test("of ProxyJump and ProxyCommand the first counts", async () => {
  const { plan } = useSshConfig(
    "Host a\n ProxyCommand none\nHost b\n ProxyCommand nc\nHost a b c\n ProxyJump %r@%n-gate\n",
  );

  expect(await plan("a")).toHaveLength(1);
  await expect(plan("b")).rejects.toThrow("ProxyCommand");
  expect(await plan("me@c")).toMatchObject([{ host: "c-gate", user: "me" }, { host: "c" }]);
});

test("a port that is none is named", async () => {
  await expect(useSshConfig("Port 2x\n").plan("vm")).rejects.toThrow("line 1: Bad port '2x'");
  await expect(useSshConfig("").plan("vm:70000")).rejects.toThrow('"70000"');
});

test("the entry outranks ~/.ssh/config, and jump hosts come first, in order", async () => {
  const { plan } = useSshConfig(
    "Host vm\n  User a\n  Port 1\n  ProxyJump one,me@[::1]:23\nHost one\n  ProxyJump zero\n",
  );

  expect(await plan("vm", { user: "AD\\b c", port: 2 })).toMatchObject([
    { knownAs: "zero" },
    { knownAs: "one" },
    { knownAs: "[::1]:23", user: "me" },
    { knownAs: "[vm]:2", user: "AD\\b c" },
  ]);
  expect(await plan("vm:3", { proxyJump: "none", password: "p" })).toMatchObject([{ port: 3, password: "p" }]);
  expect((await plan("vm", { password: "p" })).filter((hop) => hop.password)).toHaveLength(1);
});

test("no command in ~/.ssh/config is ever run", async () => {
  const { project, plan } = useSshConfig(
    'Match exec "touch HOME/ran"\n  Port 1\nHost piped\n  ProxyCommand touch HOME/ran\n',
  );

  expect(await plan("vm")).toMatchObject([{ port: 22 }]);
  await expect(plan("piped")).rejects.toThrow("ProxyCommand");
  expect(project.exists("ran")).toBe(false);
});

test("circles are refused", async () => {
  await expect(useSshConfig("Host vm\n  ProxyJump gate\nHost gate\n  ProxyJump vm\n").plan("vm")).rejects.toThrow(
    "circle",
  );
  await expect(useSshConfig("Include config\n").plan("vm")).rejects.toThrow("recursive");
});
