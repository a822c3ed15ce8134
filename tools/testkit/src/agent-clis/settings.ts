import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const codexConfig = (url: string): string => `model_provider = "mock"
check_for_update_on_startup = false
[analytics]
enabled = false
[feedback]
enabled = false
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
env_key = "OPENAI_API_KEY"
wire_api = "responses"
`;

const GEMINI_SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
};

const QWEN_SETTINGS = {
  ...GEMINI_SETTINGS,
  security: { auth: { selectedType: "anthropic" } },
  model: { name: "claude-sonnet-4-5" },
  // Each would take a turn of the scenario.
  memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false, enableAutoSkill: false },
  ui: { enableFollowupSuggestions: false },
};

/** Points every CLI at the mock, with made-up keys and no telemetry or updates. Gives the variables to set. */
export function pointClisAt(url: string, home: string, subscription: boolean): NodeJS.ProcessEnv {
  const files = {
    ".codex/config.toml": codexConfig(url),
    ".gemini/settings.json": JSON.stringify(GEMINI_SETTINGS),
    ".qwen/settings.json": JSON.stringify(QWEN_SETTINGS),
  };
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, file)), { recursive: true });
    writeFileSync(join(home, file), text);
  }
  return {
    SHELL: "/bin/bash",
    ANTHROPIC_BASE_URL: url,
    ...(subscription ? { CLAUDE_CODE_OAUTH_TOKEN: "mock-token" } : { ANTHROPIC_API_KEY: "mock-key" }),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_AUTOUPDATER: "1",
    OPENAI_API_KEY: "mock-key",
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: "mock-key",
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_TYPE: "anthropic",
    COPILOT_PROVIDER_BASE_URL: url,
    COPILOT_PROVIDER_API_KEY: "mock-key",
    COPILOT_MODEL: "claude-sonnet-4-5",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      share: "disabled",
      model: "anthropic/claude-sonnet-4-5",
      provider: { anthropic: { options: { baseURL: `${url}/v1` } } },
    }),
  };
}
