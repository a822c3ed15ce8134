import { createProject } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { parseConfig } from "./parse.ts";
import { loadSettings } from "./settings.ts";

function load(text: string | null, options = {}) {
  const project = createProject({ "monitor.yaml": text ?? "" }, { git: false });
  const configFile = text === null ? undefined : project.path("monitor.yaml");
  return { root: project.root, ...loadSettings({ home: "/users-home", env: {}, configFile, ...options }) };
}

test.for([null, "", "# only a comment\n", "vms:\n  # - name: a\n", "server:\nvms: []\n"])(
  "%j means this machine",
  (text) => {
    expect(load(text)).toMatchObject({
      port: 4020,
      host: "127.0.0.1",
      vms: [
        {
          name: "local",
          local: true,
          folders: ["/tmp/ralph", `/tmp/ralph-${process.getuid?.()}`],
          maxAgeMs: 86_400_000,
        },
      ],
    });
  },
);

test("flags outrank the file, and paths start at the file or at home", () => {
  const text = "server: {port: 1}\nvms:\n- {name: a, host: h, key: ~/k}\n- {name: b, local: true, watchDir: logs}";
  const { root, vms } = load(text, { env: { RALPH_STREAM_DIR: "/streams" } });

  expect(vms).toMatchObject([{ key: "/users-home/k", folders: ["/tmp/ralph"] }, { folders: [`${root}/logs`] }]);
  expect(load(text, { port: 2, watchDir: "/w" })).toMatchObject({
    port: 2,
    vms: [{ name: "a" }, { name: "b", folders: ["/w"], maxAgeMs: Infinity }],
  });
  expect(load("vms: [{name: a, host: h}]", { watchDir: "/w" }).vms.map((vm) => vm.name)).toEqual(["a", "local"]);
  expect(load(null, { env: { RALPH_STREAM_DIR: "/streams" } }).vms[0]?.folders).toEqual(["/streams"]);
});

test("settings are read as people type them", () => {
  const text = [
    "\ufeffVMs:",
    "  - &first",
    "    Name: 01",
    "    host: 10.10",
    '    port: "2222"',
    "    password: 0x10",
    "    watch_dir: /logs",
    "    local: No",
    "    user:",
    "  - <<: *first",
    "    name: true",
    "    password: null",
  ].join("\r\n");

  expect(load(text).vms).toMatchObject([
    { name: "01", host: "10.10", port: 2222, password: "0x10", watchDir: "/logs", local: false },
    { name: "true", port: 2222, password: "null" },
  ]);
});

test("no-break spaces and old line ends are layout, except inside a value", () => {
  expect(load("vms:\r\u00a0-\u00a0name:\u00a0a\r   host: h\r   password: x\u00a0y").vms).toMatchObject([
    { name: "a", password: "x\u00a0y" },
  ]);
});

test.for<[string, string]>([
  ["vms:\n  - name: a\n    host: h\n    port: ssh", 'line 4: "port" must be a port number'],
  ["server:\n  port: 70000", 'line 2: "port" must be a port number'],
  ["vms:\n  - name: a\n    host: h\n  - host: h", 'line 4: "name" is missing'],
  ["vms:\n  - host: h\n    nmae: a", 'line 3: "nmae" is not a setting'],
  ["vms:\n\n  - name: a\n    user: u", 'line 3: "a" has no "host"'],
  ["vms:\n  - {name: a, host: h}\n  - {name: a, host: i}", 'line 3: two VMs are named "a"'],
  ["vms:\n  - {name: 'a:b', host: h}", "line 2: the name"],
  ["# VMs\nvms:\n  name: a", 'line 2: "vms" must be a list'],
  ["vms:\n  - vm-01", "line 2: this item must be a VM's settings"],
  ["\n- name: a", "line 2: the file must hold"],
  ["vms:\n\t- name: a", "line 2: this is not valid YAML"],
  ["vms:\n  - name: a\n    host: h\n    host: i", "line 4: this is not valid YAML"],
  ["vms:\n  - name: a\n    host: h\n    password: !secret", "line 4: this is not valid YAML"],
  ["vms:\n  - name: a\n    host: h\n    password: *secret", "line 4"],
  ["vms:\n  - name: a\n    host: h\n    password: |secret", "line 4"],
  ["vms:\n  - name: a\n    host: h\n    password: [secret]", 'line 4: "password" must be text'],
  ["vms:\n  - {name: a, host: h, password:secret}", "line 2"],
])("%j is refused by line, and no password is repeated", ([text, message]) => {
  expect(() => parseConfig(text, "monitor.yaml")).toThrow(`monitor.yaml, ${message}`);
  expect(() => parseConfig(text, "monitor.yaml")).not.toThrow("secret");
});
