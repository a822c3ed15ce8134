import { execFileSync } from "node:child_process";
import { createProject } from "@ralph/testkit/project";
import { requireProgram } from "@ralph/testkit/requirements";
import type { Project } from "@ralph/testkit/sandbox";
import fc from "fast-check";
import { expect, type TestContext, test } from "vitest";
import { planRoute } from "./route.ts";

const ENV = { KEYS: "keys", SSH_AUTH_SOCK: "/agent" };

function useSshConfig(config: string, more = {}) {
  const project = createProject({ ".ssh/config": "", ...more }, { git: false });
  project.write({ ".ssh/config": config.replaceAll("HOME", project.root) });
  const plan = (host: string, entry = {}) =>
    planRoute(
      { name: "vm", host, local: false, watchDir: "", folders: [], maxAgeMs: 1, ...entry },
      { home: project.root, env: ENV },
    );
  return { project, plan };
}

/** What ssh itself makes of the config, in the shape of a hop. */
function askSsh(context: TestContext, project: Project, host: string) {
  const printed = execFileSync(requireProgram(context, "ssh"), ["-G", "-F", project.path(".ssh/config"), host], {
    env: { ...project.sandbox.env, ...ENV },
    encoding: "utf8",
    stdio: "pipe",
  });
  const values = (name: string) => [...printed.matchAll(new RegExp(`^${name} (.*)`, "gm"))].map(([, value]) => value);
  return {
    host: values("hostname")[0],
    port: Number(values("port")[0]),
    user: values("user")[0],
    identityFiles: values("identityfile").filter((file) => !file?.startsWith("~")),
    identitiesOnly: values("identitiesonly")[0] === "yes",
    hostsFiles: values("userknownhostsfile")[0],
  };
}

test("any mix of blocks and settings comes out as it does for ssh itself", (context) => {
  const lines = fc.constantFrom(
    ...["Host *", "Host web-* !web-old", "host=db?", "Host db,web-1", 'Host "db" Big # web-1', "Host *.example"],
    ...["Match all", "Match host *.example,db1", "Match !host db*", "Match originalhost DB user me"],
    ...["Match user web,a*", "Match !user me", "Match final", "Match final host *.example", "Match host=big"],
    ...["  HostName %h.example", "\tHOSTNAME=DB1", "hostname = a%%b.example", "User web # a comment", "User a#b"],
    ...["user 'any one'", "Port 2200", "port=2201\r", "IdentitiesOnly true", "IdentitiesOnly no", "# Port 1", ""],
    ...['IdentityFile "/keys/a b"', "IdentityFile /keys/c\\ d", "IdentityFile /keys/#1", "Include HOME/.ssh/m*"],
  );
  const { project, plan } = useSshConfig("", { ".ssh/more": "Port 2202\nHost db*\n  User included\n" });
  const hosts = fc.constantFrom("web-1", "web-old", "db", "db1", "me@db", "Big", "plain.example", "::1");

  const property = fc.property(fc.array(lines, { maxLength: 14, size: "max" }), hosts, (config, host) => {
    project.write({ ".ssh/config": config.join("\n").replaceAll("HOME", project.root) });
    const { hostsFiles, ...expected } = askSsh(context, project, host);
    expect(plan(host)).toMatchObject([expected]);
  });
  fc.assert(property, { seed: 7, numRuns: 100 });
});

test("tokens and variables in a path are filled in as by ssh", (context) => {
  const { project, plan } = useSshConfig(
    `HostName real\nPort 23\nUser me\nHostKeyAlias key\nUserKnownHostsFile /%C/%h/%i/%k/%L/%l/%n/%p/%r/%u/%%h/\${KEYS}\n`,
  );

  expect(plan("vm")[0]?.newKeysFile).toBe(askSsh(context, project, "vm").hostsFiles);
});

test.for([
  ["", "/agent"],
  ["IdentityAgent SSH_AUTH_SOCK", "/agent"],
  ["IdentityAgent $KEYS", "keys"],
  [`IdentityAgent "/\${KEYS}/an agent"`, "/keys/an agent"],
  ["IdentityAgent none", undefined],
])("the agent's socket with %j", ([config = "", socket]) => {
  expect(useSshConfig(config).plan("vm")[0]?.agentSocket).toBe(socket);
});

test("of ProxyJump and ProxyCommand the first counts", () => {
  const { plan } = useSshConfig(
    "Host a\n ProxyCommand none\nHost b\n ProxyCommand nc\nHost a b c\n ProxyJump %r@%n-gate\n",
  );

  expect(plan("a")).toHaveLength(1);
  expect(() => plan("b")).toThrow("ProxyCommand");
  expect(plan("me@c")).toMatchObject([{ host: "c-gate", user: "me" }, { host: "c" }]);
});

test("a port that is none is named", () => {
  expect(() => useSshConfig("Port 2x\n").plan("vm")).toThrow('The port of vm, "2x", is not');
  expect(() => useSshConfig("").plan("vm:70000")).toThrow('"70000"');
});

test("the entry outranks ~/.ssh/config, and jump hosts come first, in order", () => {
  const { plan } = useSshConfig(
    "Host vm\n  User a\n  Port 1\n  ProxyJump one,me@[::1]:23\nHost one\n  ProxyJump zero\n",
  );

  expect(plan("vm", { user: "b", port: 2 })).toMatchObject([
    { knownAs: "zero" },
    { knownAs: "one" },
    { knownAs: "[::1]:23", user: "me" },
    { knownAs: "[vm]:2", user: "b" },
  ]);
  expect(plan("vm:3", { proxyJump: "none", password: "p" })).toMatchObject([{ port: 3, password: "p" }]);
  expect(plan("vm", { password: "p" }).filter((hop) => hop.password)).toHaveLength(1);
});

test("no command in ~/.ssh/config is ever run", () => {
  const { project, plan } = useSshConfig(
    'Match exec "touch HOME/ran"\n  Port 1\nMatch !exec "touch HOME/ran"\n  Port 2\nHost piped\n  ProxyCommand touch HOME/ran\n',
  );

  expect(plan("vm")).toMatchObject([{ port: 22 }]);
  expect(() => plan("piped")).toThrow("ProxyCommand");
  expect(project.exists("ran")).toBe(false);
});

test("circles are refused", () => {
  expect(() => useSshConfig("Host *\n  ProxyJump gate\n").plan("vm")).toThrow("circle");
  expect(() => useSshConfig("Include config\n").plan("vm")).toThrow("includes itself");
});
