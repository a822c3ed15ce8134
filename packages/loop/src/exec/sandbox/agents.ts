// An agent's folder holds its sessions, which it must write, beside hooks and servers that it would later run
// outside. So inside it gets a folder of its own, with a copy of the settings and a link to the login.
import fs from "node:fs";
import { dirname, join } from "node:path";
import type { PresetProgram } from "@ralph/agents/acp/presets";
import type { AgentName } from "@ralph/agents/events";
import { realPath } from "@ralph/core/sandbox/rules";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { isFields, parseJson } from "@ralph/core/system/fields";
import { isFile, statsOf } from "@ralph/core/system/files";

interface Folder {
  /** It names the folder, or with `below` the one above it. */
  variable: string;
  /** Its value otherwise, from the home folder. */
  usual: string;
  below?: string;
  settings?: string[];
  login?: string;
}

interface Needs {
  variables: string[];
  hosts: string[];
  folders: Folder[];
}

const words = (text: string): string[] => text.split(" ");

const PROVIDER_VARIABLES = ["ANTHROPIC_*", "OPENAI_*", "OPENROUTER_API_KEY"];
const PROVIDER_HOSTS = ["api.anthropic.com", "api.openai.com", "openrouter.ai"];

/** By the name of the agent's program. */
const NEEDS: Record<AgentName | PresetProgram, Needs> = {
  claude: {
    variables: ["ANTHROPIC_*", "CLAUDE_*", "DISABLE_*", "MAX_THINKING_TOKENS", "API_TIMEOUT_MS", "MCP_TIMEOUT"],
    hosts: ["api.anthropic.com", "platform.claude.com"],
    folders: [
      {
        variable: "CLAUDE_CONFIG_DIR",
        usual: ".claude",
        settings: words(
          "../.claude.json .claude.json settings.json CLAUDE.md agents commands hooks plugins rules skills",
        ),
        login: ".credentials.json",
      },
    ],
  },
  codex: {
    variables: ["OPENAI_*", "CODEX_*", "AZURE_OPENAI_API_KEY"],
    hosts: ["api.openai.com", "auth.openai.com", "chatgpt.com"],
    folders: [
      {
        variable: "CODEX_HOME",
        usual: ".codex",
        settings: words("config.toml .env AGENTS.md hooks.json prompts rules skills"),
        login: "auth.json",
      },
    ],
  },
  gemini: {
    variables: ["GEMINI_*", "GOOGLE_API_KEY", "GOOGLE_GEMINI_*", "GOOGLE_GENAI_*", "GOOGLE_CLOUD_*"],
    hosts: ["generativelanguage", "cloudcode-pa", "oauth2", "aiplatform"].map((name) => `${name}.googleapis.com`),
    folders: [
      {
        variable: "GEMINI_CLI_HOME",
        usual: ".",
        below: ".gemini",
        settings: words(
          "settings.json .env GEMINI.md google_accounts.json trustedFolders.json commands extensions skills",
        ),
        login: "oauth_creds.json",
      },
    ],
  },
  opencode: {
    variables: ["OPENCODE_*", ...PROVIDER_VARIABLES, "GOOGLE_GENERATIVE_AI_API_KEY"],
    hosts: ["models.dev", "opencode.ai", ...PROVIDER_HOSTS],
    folders: [
      { variable: "XDG_DATA_HOME", usual: ".local/share", below: "opencode", login: "auth.json" },
      { variable: "XDG_STATE_HOME", usual: ".local/state", below: "opencode", settings: ["model.json"] },
      {
        variable: "XDG_CONFIG_HOME",
        usual: ".config",
        below: "opencode",
        settings: words(
          "opencode.json opencode.jsonc config.json AGENTS.md agent agents command commands plugin plugins skills",
        ),
      },
    ],
  },
  copilot: {
    // Not GH_TOKEN, which it would also take: that one can push.
    variables: ["COPILOT_*", "GH_HOST"],
    hosts: ["*.githubcopilot.com", "api.github.com"],
    folders: [
      {
        variable: "COPILOT_HOME",
        usual: ".copilot",
        settings: words("config.json settings.json mcp-config.json copilot-instructions.md agents hooks skills"),
      },
    ],
  },
  qwen: {
    variables: ["QWEN_*", "DASHSCOPE_API_KEY", "BAILIAN_*", "GEMINI_API_KEY", ...PROVIDER_VARIABLES],
    hosts: [
      ...words("dashscope dashscope-intl dashscope-us *.dashscope").map((name) => `${name}.aliyuncs.com`),
      ...["*.qwen.ai", ...PROVIDER_HOSTS],
    ],
    folders: [
      {
        variable: "QWEN_HOME",
        usual: ".qwen",
        settings: words("settings.json .env QWEN.md trustedFolders.json agents commands skills"),
        login: "oauth_creds.json",
      },
    ],
  },
  "cursor-agent": {
    variables: ["CURSOR_*"],
    hosts: ["*.cursor.sh", "*.cursorapi.com"],
    folders: [
      { variable: "CURSOR_CONFIG_DIR", usual: ".cursor", settings: words("cli-config.json mcp.json rules skills") },
      { variable: "XDG_CONFIG_HOME", usual: ".config", below: "cursor", login: "auth.json" },
    ],
  },
  "kiro-cli": {
    variables: ["KIRO_*"],
    hosts: ["*.kiro.dev", ...words("q.us-east-1 q.eu-central-1 oidc.us-east-1").map((name) => `${name}.amazonaws.com`)],
    folders: [
      { variable: "KIRO_HOME", usual: ".kiro", settings: words("settings agents prompts skills steering") },
      // Its login is in a database that also holds its sessions, so it gets a copy.
      { variable: "XDG_DATA_HOME", usual: ".local/share", below: "kiro-cli", settings: ["data.sqlite3"] },
    ],
  },
  kimi: {
    variables: ["KIMI_*", "MOONSHOT_*"],
    hosts: ["*.kimi.com", "api.moonshot.ai", "api.moonshot.cn"],
    folders: [
      { variable: "KIMI_CODE_HOME", usual: ".kimi-code" },
      { variable: "KIMI_SHARE_DIR", usual: ".kimi" },
    ].map((folder) => ({ ...folder, settings: words("config.toml mcp.json skills"), login: "credentials" })),
  },
  auggie: {
    variables: ["AUGMENT_*"],
    hosts: ["*.augmentcode.com"],
    folders: [
      {
        variable: "AUGMENT_CACHE_DIR",
        usual: ".augment",
        settings: words("settings.json commands rules skills"),
        login: "session.json",
      },
    ],
  },
  droid: {
    variables: ["FACTORY_*"],
    hosts: ["*.factory.ai", "api.workos.com"],
    folders: [
      {
        variable: "FACTORY_HOME_OVERRIDE",
        usual: ".",
        below: ".factory",
        settings: words("settings.json mcp.json AGENTS.md auth.v2.key droids skills"),
        login: "auth.v2.file",
      },
    ],
  },
  goose: {
    variables: ["GOOSE_*", "GOOGLE_API_KEY", ...PROVIDER_VARIABLES],
    hosts: ["generativelanguage.googleapis.com", ...PROVIDER_HOSTS],
    folders: [
      {
        variable: "XDG_CONFIG_HOME",
        usual: ".config",
        below: "goose",
        settings: words("config.yaml secrets.yaml permission.yaml .goosehints custom_providers"),
      },
      { variable: "XDG_DATA_HOME", usual: ".local/share", below: "goose" },
      { variable: "XDG_STATE_HOME", usual: ".local/state", below: "goose" },
    ],
  },
};

/** In a checkout, these make an agent run programs. */
export const PROJECT_SETTINGS = [
  ...[".mcp.json", ".claude/settings.json", ".claude/settings.local.json", ".codex/config.toml", ".codex/hooks.json"],
  ...[".gemini/settings.json", "opencode.json", "opencode.jsonc", ".qwen/settings.json"],
  ...words(".github/hooks .github/mcp.json .github/copilot/settings.json .github/copilot/settings.local.json"),
  ...words(".cursor/mcp.json .cursor/hooks.json .kiro/settings/mcp.json .kiro/agents .kiro/hooks .kimi-code/mcp.json"),
  ...words(".augment/settings.json .augment/settings.local.json .factory/settings.json .factory/mcp.json"),
];

interface User {
  home: string;
  env: NodeJS.ProcessEnv;
}

const realFolder = ({ home, env }: User, { variable, usual, below = "" }: Folder): string =>
  join(env[variable] || join(home, usual), below);

const needsOf = (agent: string): Needs =>
  Object.hasOwn(NEEDS, agent) ? NEEDS[agent as keyof typeof NEEDS] : { variables: [], hosts: [], folders: [] };

export const variablesOf = (agent: string): string[] => needsOf(agent).variables;

/** Where its model is: at its maker's, or where the user's environment says. */
export function hostsOf(agent: string, env: NodeJS.ProcessEnv): string[] {
  const { hosts, variables } = needsOf(agent);
  const isOwn = (name: string): boolean => variables.some((own) => name.startsWith(own.replace("*", "")));
  const named = Object.entries(env).flatMap(([name, value = ""]) =>
    name.endsWith("_BASE_URL") && isOwn(name) && URL.canParse(value) ? new URL(value).host : [],
  );
  return [...hosts, ...named];
}

/** The folders of all agents but this one. They hold keys. */
export function othersFolders(user: User, agent = ""): string[] {
  return Object.entries(NEEDS).flatMap(([name, { folders }]) => {
    const beside = name === "claude" ? [join(user.home, ".claude.json")] : [];
    return name === agent ? [] : [...folders.map((folder) => realFolder(user, folder)), ...beside];
  });
}

export interface AgentHome {
  env: NodeJS.ProcessEnv;
  /** The folder, and the real logins. */
  writable: string[];
  /** A renewed login ends the old one, so it must reach the user's own file. */
  saveLogins(): void;
}

export function makeAgentHome(user: User, agent: string, folder: string): AgentHome {
  const env: NodeJS.ProcessEnv = {};
  const logins: [own: string, real: string][] = [];
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const each of needsOf(agent).folders) {
    const top = join(folder, each.variable);
    const [real, own] = [realFolder(user, each), join(top, each.below ?? "")];
    env[each.variable] = top;
    fs.mkdirSync(own, { recursive: true });
    for (const name of each.settings ?? []) {
      const [from, to] = [realPath(join(real, name)), join(own, name.replace("../", ""))];
      if (from && isFile(from)) fs.writeFileSync(to, fs.readFileSync(from), { mode: 0o600 });
      else if (from) fs.symlinkSync(from, to);
    }
    const login = each.login && realPath(join(real, each.login));
    if (login) logins.push([join(own, each.login ?? ""), login]);
  }
  for (const [own, real] of logins) fs.symlinkSync(real, own);
  return {
    env,
    writable: [folder, ...logins.map(([, real]) => real)],
    saveLogins() {
      // Where the agent has replaced the link with a file.
      for (const [own, real] of logins) {
        if (!statsOf(own)?.isFile() || realPath(dirname(own)) !== dirname(own)) continue;
        const text = fs.readFileSync(own, "utf8");
        if (isFields(parseJson(text))) writeAtomic(real, text);
        fs.rmSync(own);
        fs.symlinkSync(real, own);
      }
    },
  };
}
