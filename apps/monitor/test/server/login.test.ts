import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { says } from "@ralph/testkit/log-lines";
import { until, useSandbox } from "@ralph/testkit/project";
import { requireProgram, skipOrFailInCi } from "@ralph/testkit/requirements";
import type { Sandbox } from "@ralph/testkit/sandbox";
import { generateKey } from "@ralph/testkit/sshd";
import { useVm } from "@ralph/testkit/sshd-vm";
import { describe, expect, type TestContext, test } from "vitest";
import { check, useMonitor } from "./harness.ts";

const PASSWORD = "correct horse";
/** SHA-512 crypt of PASSWORD. */
const PASSWORD_HASH =
  "$6$ralphtest$K1AjsbdUtqn4KKF5X7fquCyXYaNmyMLZlxa8JEoHwCl5JiWTXirxubgo7hL56Tib5NUTlF6qCxx/TAhkzFOHp1";

const keygen = (sandbox: Sandbox, ...args: string[]) =>
  execFileSync("/usr/bin/ssh-keygen", args, { env: sandbox.env, encoding: "utf8", stdio: "pipe" });

const sshFile = (sandbox: Sandbox, name: string) => join(sandbox.home, ".ssh", name);

/** An ssh-agent that holds `keys`, in that order. Gives the variable that names it. */
async function useAgent(context: TestContext, sandbox: Sandbox, keys: string[]) {
  const project = sandbox.project({}, { name: "agents-folder", git: false });
  const env = { SSH_AUTH_SOCK: join(sandbox.dir, "agent") };
  const agent = project.spawn([requireProgram(context, "ssh-agent"), "-D", "-a", env.SSH_AUTH_SOCK]);
  await until(() => agent.output().includes("Agent pid"));
  await project.spawn([requireProgram(context, "ssh-add"), ...keys], { env }).finished;
  return env;
}

describe("host keys", () => {
  test("an unknown one is refused with its fingerprint, until accept-new records it", async (context) => {
    const sandbox = useSandbox();
    const vm = await useVm(context, sandbox, { known: false });
    const fingerprint = keygen(sandbox, "-lf", join(vm.sshd.home, "../host-ed25519.pub")).split(" ")[1] ?? "";
    const knownHosts = sshFile(sandbox, "known_hosts");
    fs.writeFileSync(knownHosts, "# no line end");

    expect(await check(sandbox, vm.entry)).toMatchObject({
      ok: false,
      message: expect.stringContaining(`is unknown: ssh-ed25519 ${fingerprint}.`),
      hint: expect.stringContaining("accept-new"),
    });
    expect(fs.readFileSync(knownHosts, "utf8")).toBe("# no line end");

    expect(await check(sandbox, { ...vm.entry, hostKeys: "accept-new" })).toMatchObject({
      ok: true,
      notes: [expect.stringContaining(fingerprint)],
    });
    expect(keygen(sandbox, "-f", knownHosts, "-F", `[127.0.0.1]:${vm.entry.port}`)).toContain(vm.sshd.hostKeys[0]);
    expect(await check(sandbox, vm.entry)).toMatchObject({ ok: true, notes: [] });
  });

  test("a changed or revoked one is refused even with accept-new", async (context) => {
    const sandbox = useSandbox();
    const vm = await useVm(context, sandbox, { known: false });
    const name = `[127.0.0.1]:${vm.entry.port}`;
    const [key, other] = [vm.sshd.hostKeys[0], generateKey(join(sandbox.dir, "other"))];
    const otherType = generateKey(join(sandbox.dir, "other-type"), "ecdsa");

    for (const [text, message] of [
      [`\n${name} ${other}\n`, /has changed.*known_hosts, line 2/],
      [`${name} ${otherType}\n`, /has changed/],
      [`${name} ${key}\n@revoked * ${key}\n`, /is revoked.*line 2/],
    ] as const) {
      fs.writeFileSync(sshFile(sandbox, "known_hosts"), text);
      expect((await check(sandbox, { ...vm.entry, hostKeys: "accept-new" })).message).toMatch(message);
      expect(fs.readFileSync(sshFile(sandbox, "known_hosts"), "utf8")).toBe(text);
    }
  });

  test("a new one is recorded where and how ~/.ssh/config says, and never into nothing", async (context) => {
    const sandbox = useSandbox();
    const vm = await useVm(context, sandbox, { known: false });
    const checkWith = (config: string) => {
      fs.writeFileSync(sshFile(sandbox, "config"), config);
      return check(sandbox, { ...vm.entry, hostKeys: "accept-new" });
    };

    for (const nowhere of ["none", "/dev/null"]) {
      expect((await checkWith(`UserKnownHostsFile ${nowhere}`)).hint).toContain('Remove its "UserKnownHostsFile"');
    }
    expect((await checkWith("UserKnownHostsFile ~/.ssh")).message).toContain("cannot be recorded in");

    const config = "HashKnownHosts yes\nHostKeyAlias Worker\nUserKnownHostsFile ~/.ssh/vms ~/.ssh/other";
    expect((await checkWith(config)).notes).toHaveLength(1);
    expect(fs.readFileSync(sshFile(sandbox, "vms"), "utf8")).toMatch(/^\|1\|/);
    expect(keygen(sandbox, "-f", sshFile(sandbox, "vms"), "-F", "worker")).toContain(vm.sshd.hostKeys[0]);
    expect(await checkWith(config)).toMatchObject({ ok: true, notes: [] });
  });

  test("known_hosts is read as ssh reads it", async (context) => {
    const sandbox = useSandbox();
    const vm = await useVm(context, sandbox, { known: false, hostKeyTypes: ["ed25519", "rsa", "ecdsa"] });
    const name = `[127.0.0.1]:${vm.entry.port}`;
    const [key, rsa, ecdsa] = vm.sshd.hostKeys;
    const file = sshFile(sandbox, "known_hosts");
    const passes = async (text: string, hash = false) => {
      fs.writeFileSync(file, text);
      if (hash) keygen(sandbox, "-H", "-f", file);
      return (await check(sandbox, vm.entry)).ok;
    };

    expect(await passes(`${name} ${key}\n`, true)).toBe(true);
    expect(await passes(`\ufeff  other,${name}\t${key} a comment\r\n`)).toBe(true);
    expect(await passes(`[127.0.?.*]:* ${key}\n`)).toBe(true);
    expect(await passes(`${name} ${rsa}\n`)).toBe(true);
    expect(await passes(`${name} ${ecdsa}\n`)).toBe(true);
    expect(await passes(`127.0.0.1 ${ecdsa}\n`)).toBe(true);
    expect(await passes(`[127.0.0.1?]:* ${key}\n`)).toBe(false);
    expect(await passes(`127.0.0.1 ${key}\n@revoked 127.0.0.1 ${key}\n`)).toBe(false);
    expect(await passes(`*,!${name},!127.0.0.1 ${key}\n`)).toBe(false);
    expect(await passes(`[127.0.0.1]:1 ${key}\n#${name} ${key}\n@cert-authority * ${key}\n`)).toBe(false);
  });
});

describe("keys", () => {
  test("each way of getting one wrong has its own message", async (context) => {
    const sandbox = useSandbox();
    const vm = await useVm(context, sandbox);
    const withKey = async (key?: string) => (await check(sandbox, { ...vm.entry, key })).message;
    generateKey(sshFile(sandbox, "wrong"));
    generateKey(sshFile(sandbox, "locked"), "ed25519", "a passphrase");

    expect(await withKey("~/.ssh/wrong")).toMatch(/refused the login as .+, with .+\/wrong\.$/);
    expect(await withKey("~/.ssh/absent")).toMatch(/absent does not exist/);
    expect(await withKey("~/.ssh/locked")).toMatch(/needs a passphrase/);
    expect(await withKey("~/.ssh/wrong.pub")).toMatch(/is a public key/);
    expect(await withKey("~/.ssh/known_hosts")).toMatch(/is not a private key/);
    expect(await withKey()).toMatch(/no key or password/);

    const monitor = await useMonitor(sandbox, [{ ...vm.entry, key: "~/.ssh/locked" }]);
    expect((await monitor.vm(({ error }) => error)).error).toBe("The key …/locked needs a passphrase.");
    expect(JSON.stringify(await monitor.status())).not.toContain(".ssh");

    fs.appendFileSync(`${vm.sshd.keyFile}.pub`, generateKey(sshFile(sandbox, "id_rsa"), "rsa"));
    expect(await withKey()).toMatch(/^Logged in/);
  });

  test("ssh-agent stands in for a key that has a passphrase", async (context) => {
    const sandbox = useSandbox();
    const vm = await useVm(context, sandbox);
    const env = await useAgent(context, sandbox, [vm.sshd.keyFile]);
    keygen(sandbox, "-p", "-a", "1", "-N", "a passphrase", "-f", vm.sshd.keyFile);

    expect(await check(sandbox, vm.entry, env)).toMatchObject({ ok: true });
    expect(await check(sandbox, { ...vm.entry, key: undefined }, env)).toMatchObject({ ok: true });
    const withDeadAgent = await check(sandbox, vm.entry, { SSH_AUTH_SOCK: join(sandbox.dir, "gone") });
    expect(withDeadAgent.message).toMatch(/needs a passphrase\. ssh-agent: Failed to connect/);
  });

  test("among more keys in ssh-agent than a server lets one try, the named one is found", async (context) => {
    const sandbox = useSandbox();
    const vm = await useVm(context, sandbox);
    const others = Array.from({ length: 7 }, (_, n) => sshFile(sandbox, `other${n}`));
    for (const file of others) generateKey(file);
    const env = await useAgent(context, sandbox, [...others, vm.sshd.keyFile]);
    keygen(sandbox, "-p", "-a", "1", "-N", "a passphrase", "-f", vm.sshd.keyFile);
    const passes = async (config: string, key?: string) => {
      fs.writeFileSync(sshFile(sandbox, "config"), config);
      return (await check(sandbox, { ...vm.entry, key }, env)).ok;
    };

    expect(await passes("")).toBe(false);
    expect(await passes("", vm.sshd.keyFile)).toBe(true);
    expect(await passes(`IdentitiesOnly yes\nIdentityFile ${vm.sshd.keyFile}.pub`)).toBe(true);
    for (const end of ["", ".pub"]) fs.copyFileSync(vm.sshd.keyFile + end, sshFile(sandbox, `id_ed25519${end}`));
    expect(await passes("IdentitiesOnly yes")).toBe(true);
    fs.appendFileSync(`${vm.sshd.keyFile}.pub`, fs.readFileSync(`${others[0]}.pub`));
    expect(await passes(`IdentitiesOnly yes\nIdentityFile ${others[1]}.pub`)).toBe(false);
  });

  test("a password for a server that takes none is named as the cause", async (context) => {
    const sandbox = useSandbox();
    const vm = await useVm(context, sandbox);

    expect((await check(sandbox, { ...vm.entry, key: undefined, password: PASSWORD })).message).toMatch(
      /with the password\. It takes only keys\.$/,
    );
  });
});

describe("an account with a password", () => {
  /** sshd sees made-up account files, through mounts that only it has. */
  async function useAccount(context: TestContext, config: string[], shell = "/bin/sh") {
    if (process.getuid?.() !== 0) skipOrFailInCi(context, "only root can give sshd its own accounts.");
    const sandbox = useSandbox();
    fs.chmodSync(sandbox.dir, 0o755);
    const etc = sandbox.project(
      {
        passwd: `root:x:0:0::/:/bin/false\nsshd:x:101:65534::/run/sshd:/bin/false\ndev:x:4321:4321::/:${shell}\n`,
        shadow: `dev:${PASSWORD_HASH}:19000::::::\n`,
        "pam.d/sshd":
          "auth required pam_unix.so nodelay\naccount required pam_permit.so\nsession required pam_permit.so\n",
        "logs/a.jsonl": says("hello"),
      },
      { name: "accounts", git: false },
    );
    const mounts = 'for f in passwd shadow pam.d; do mount --bind "$0/$f" "/etc/$f" || exit; done; exec "$@"';
    const wrapper = [requireProgram(context, "unshare"), "--mount", "sh", "-c", mounts, etc.root];
    const vm = await useVm(context, sandbox, {
      wrapper,
      config: [...config, "Subsystem sftp internal-sftp"],
      watchDir: etc.path("logs"),
    });
    return { sandbox, vm, entry: { ...vm.entry, user: "dev", key: undefined, password: PASSWORD } };
  }

  test.for([
    ["password", ["PasswordAuthentication yes"]],
    ["keyboard-interactive", ["KbdInteractiveAuthentication yes", "UsePAM yes"]],
  ] as const)("logs in by %s, and no browser learns of it", async ([, config], context) => {
    const { sandbox, entry } = await useAccount(context, [...config]);
    const monitor = await useMonitor(sandbox, [entry, { ...entry, name: "wrong", password: "wrong horse" }]);
    const browser = await monitor.browser();

    await browser.hears("hello");
    const refused = await monitor.vm((vm) => vm.name === "wrong" && vm.error?.includes("refused the login"));

    expect(refused.error).toContain("as dev, with the password");
    const metrics = await (await fetch(`${monitor.url}/metrics`)).text();
    expect(JSON.stringify([browser.messages, await monitor.status(), metrics])).not.toContain("horse");
  });

  test("logs in where the server wants a key and then the password", async (context) => {
    const { sandbox, vm, entry } = await useAccount(context, [
      "PasswordAuthentication yes",
      "AuthenticationMethods publickey,password",
    ]);
    const env = await useAgent(context, sandbox, [vm.sshd.keyFile]);
    // sshd reads the authorized keys as the user who logs in.
    fs.chmodSync(dirname(vm.sshd.keyFile), 0o755);

    expect(await check(sandbox, { ...entry, key: vm.sshd.keyFile })).toMatchObject({ ok: true });
    expect(await check(sandbox, entry, env)).toMatchObject({ ok: true });
  });

  test("a log that it may not read is named, and is read once it may", async (context) => {
    const { sandbox, vm, entry } = await useAccount(
      context,
      ["PasswordAuthentication yes"],
      requireProgram(context, "fish"),
    );
    const hidden = join(vm.watchDir, "private.jsonl");
    fs.writeFileSync(hidden, says("now readable"), { mode: 0o600 });
    expect(await check(sandbox, entry)).toMatchObject({
      ok: false,
      message: `${hidden} cannot be read: permission denied.`,
    });

    const monitor = await useMonitor(sandbox, [entry]);
    const browser = await monitor.browser();
    await browser.hears("hello");
    expect(await monitor.vm(({ error }) => error?.includes("permission denied"))).toMatchObject({
      connection: "connected",
    });

    fs.chmodSync(hidden, 0o644);
    await browser.hears("now readable");
    await monitor.vm(({ error }) => error === null);
  });
});

describe("~/.ssh/config", () => {
  test("an alias from an included file goes through its jump host, whose key is checked too", async (context) => {
    const sandbox = useSandbox();
    const [jump, target] = [await useVm(context, sandbox, { name: "jump" }), await useVm(context, sandbox)];
    const block = (alias: string, { entry }: typeof jump) =>
      `Host ${alias}\r\n  hostname=127.0.0.1\r\n  Port ${entry.port}\r\n  IdentityFile "${entry.key}"\r\n`;
    fs.mkdirSync(sshFile(sandbox, "conf.d"));
    fs.writeFileSync(sshFile(sandbox, "conf.d/vms"), `${block("worker", target)}  ProxyJump gate\n`);
    fs.writeFileSync(sshFile(sandbox, "config"), `Include conf.d/*\nUser ${target.entry.user}\n${block("gate", jump)}`);
    fs.writeFileSync(join(target.watchDir, "a.jsonl"), says("through the gate"));
    const entry = { name: "vm", host: "worker", watchDir: target.watchDir };

    const monitor = await useMonitor(sandbox, [entry]);
    const browser = await monitor.browser();
    await browser.hears("through the gate");
    jump.relay.block();
    await monitor.vm((vm) => vm.connection === "disconnected");
    fs.appendFileSync(join(target.watchDir, "a.jsonl"), says("and again"));
    jump.relay.restore();
    await browser.hears("and again");
    expect(browser.texts()).toEqual(["through the gate", "and again"]);
    await monitor.close();

    keygen(sandbox, "-f", sshFile(sandbox, "known_hosts"), "-R", `[127.0.0.1]:${jump.entry.port}`);
    expect((await check(sandbox, entry)).message).toContain(`port ${jump.entry.port} is unknown`);
  });

  test("a jump host gets the default keys, though the VM names its own", async (context) => {
    const sandbox = useSandbox();
    const [jump, target] = [await useVm(context, sandbox, { name: "jump" }), await useVm(context, sandbox)];
    fs.copyFileSync(jump.sshd.keyFile, sshFile(sandbox, "id_ed25519"));

    const proxyJump = `${jump.entry.user}@127.0.0.1:${jump.entry.port}`;
    expect(await check(sandbox, { ...target.entry, proxyJump })).toMatchObject({ ok: true });
  });

  test("a jump host that will not forward is named as the cause", async (context) => {
    const sandbox = useSandbox();
    const jump = await useVm(context, sandbox, { config: ["AllowTcpForwarding no"] });
    const outcome = await check(sandbox, {
      ...jump.entry,
      proxyJump: `${jump.entry.user}@127.0.0.1:${jump.entry.port}`,
    });
    expect(outcome.message).toMatch(/^The jump host cannot connect/);
  });
});

describe("a server that cannot serve files", () => {
  test.for([
    ["has no SFTP", "Subsystem other /bin/false", /does not offer SFTP/],
    ["prints at login", "Subsystem sftp echo Welcome; /usr/lib/openssh/sftp-server", /prints text at login/],
  ] as const)("%s", async ([, setting, message], context) => {
    const sandbox = useSandbox();
    const vm = await useVm(context, sandbox, { config: [setting] });
    expect(await check(sandbox, vm.entry)).toMatchObject({ ok: false, message: expect.stringMatching(message) });
  });
});
