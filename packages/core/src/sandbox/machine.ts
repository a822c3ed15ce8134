// The rules that hold for every confined command: what of the user's machine is out of its sight.
import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { isFile, readTextIfPresent } from "../system/files.ts";
import { hidden, type Rule, realPath, shown } from "./rules.ts";

const words = (text: string): string[] => text.trim().split(/\s+/);

/** From the home folder. */
const SECRETS = [
  ...words(".ssh .gnupg .1password .password-store .local/share/keyrings .local/share/kwalletd .config/sops .pki"),
  ...words(".aws .azure .config/gcloud .gsutil .boto .s3cfg .kube .oci .config/doctl .config/rclone .fly .pulumi"),
  ...words(".terraform.d .terraformrc .vault-token .config/op .wrangler .config/.wrangler .config/temporalio"),
  ...words(".config/gh .config/hub .config/glab-cli .config/tea .config/github-copilot .netrc"),
  ...words(".git-credentials .git-credential-cache .config/git/credentials .cache/git/credential"),
  ...words(".docker .config/containers .colima .lima .orbstack .rd .config/helm .pgpass .my.cnf"),
  ...words(".pypirc .config/pypoetry/auth.toml .cargo/credentials .cargo/credentials.toml .gem/credentials"),
  ...words(".local/share/gem/credentials .bundle/config .composer/auth.json .config/composer/auth.json"),
  ...words(".m2/settings.xml .m2/settings-security.xml .nuget/NuGet .hex/hex.config .config/dart"),
  ...words(".cache/huggingface/token .cache/huggingface/stored_tokens"),
  ...words(".mozilla .thunderbird .config/mozilla .config/google-chrome .config/chromium .config/BraveSoftware"),
  ...words(".config/microsoft-edge .config/vivaldi .config/opera snap/firefox snap/chromium .var/app"),
  ...words(".bash_history .zsh_history .local/share/fish/fish_history .Xauthority"),
  ...words("Library/Keychains Library/Cookies Library/Safari Library/Containers"),
  ...words("Google Firefox Chromium BraveSoftware Arc").map((name) => `Library/Application Support/${name}`),
];

/** Each names a file or folder of secrets. */
const SECRET_PLACE_VARIABLES = words(`SSH_AUTH_SOCK GNUPGHOME KUBECONFIG DOCKER_CONFIG DOCKER_HOST GH_CONFIG_DIR NETRC
  AWS_SHARED_CREDENTIALS_FILE AWS_CONFIG_FILE GOOGLE_APPLICATION_CREDENTIALS CLOUDSDK_CONFIG AZURE_CONFIG_DIR`);

/** An install or a commit needs these settings, which may also hold a token. */
const MIXED_FILES = words(`.gitconfig .config/git/config .npmrc .yarnrc .yarnrc.yml .bunfig.toml .config/pnpm/rc
  .pip/pip.conf .config/pip/pip.conf .config/uv/uv.toml .condarc .cargo/config.toml .gradle/gradle.properties`);

const SECRET_LINE = /^.*?(?:_auth|auth_?token|authident|token|password|secret|api_?key|extraheader)"?[ \t]*[=: ].*$/gim;

/** Shows the file without its secrets. No rule where it has none. */
export function withoutSecrets(path: string): Rule[] {
  const text = realPath(path) && isFile(path) ? readFileSync(path, "utf8") : "";
  const clean = text
    .replace(/(https?:\/\/)[^\s/@]+@/g, "$1")
    .replace(SECRET_LINE, (line) => (/^\s*\[/.test(line) ? line : ""));
  return clean === text ? [] : [{ path, access: "read", within: ["read", "write"], text: clean }];
}

/** A socket can be reached on a read-only disk too, and the program behind it runs outside. */
function listeningSockets(): Rule[] {
  const paths = readTextIfPresent("/proc/net/unix")?.match(/(?<= \d+ )\/.*/g) ?? [];
  return [...new Set(paths)].map((path) => ({ path, access: "hide", within: ["read"] }));
}

export function secretPlaces(home: string, env: NodeJS.ProcessEnv): string[] {
  const config = env.XDG_CONFIG_HOME;
  const moved = config ? SECRETS.flatMap((name) => (name.startsWith(".config/") ? config + name.slice(7) : [])) : [];
  const named = SECRET_PLACE_VARIABLES.flatMap((name) => env[name]?.replace(/^unix:\/\//, "").split(delimiter) ?? []);
  return [...SECRETS.map((name) => join(home, name)), ...moved, ...named.filter((path) => isAbsolute(path))];
}

/** `needed` are paths that the command must find, though they lie in a temporary folder. */
export function machineRules(home: string, env: NodeJS.ProcessEnv, needed: readonly string[]): Rule[] {
  const programs = (env.PATH ?? "").split(delimiter);
  const paths = [home, tmpdir(), process.execPath, ...programs, ...needed].filter((path) => path.startsWith("/"));
  const reals = [...new Set(paths)].flatMap((path) => {
    const real = realPath(path);
    return real ? [path, real] : [];
  });
  const inTemporaryFolder = reals.flatMap((path) => /^\/tmp\/[^/]+/.exec(path)?.[0] ?? []);
  const resolver = dirname(realPath("/etc/resolv.conf") ?? "/");
  const inRun = [...programs, resolver, "/run/current-system"].filter((path) => path.startsWith("/run/"));
  return [
    { path: "/tmp", access: "private" },
    { path: "/run", access: "private" },
    ...[...new Set([...inTemporaryFolder, ...inRun])].map(shown),
    ...secretPlaces(home, env).map(hidden),
    ...MIXED_FILES.flatMap((name) => withoutSecrets(join(home, name))),
    ...listeningSockets(),
  ];
}
