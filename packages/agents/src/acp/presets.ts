/** An agent that speaks the Agent Client Protocol, and that Ralph can start by its name. */
export interface Preset {
  title: string;
  argv: readonly [program: string, ...args: string[]];
  npmPackage?: string;
  /** Tells how to install one that is not on npm. */
  url?: string;
  loginHint: string;
  /** For one whose sessions offer only some of its models, or none. */
  modelFlag?: string;
  /** It sleeps through a usage limit or an outage without a word, for longer than the idle timeout. */
  retriesSilently?: boolean;
}

/** In the order in which they are looked for. Goose comes last, since a database tool has the same name. */
export const PRESETS = {
  copilot: {
    title: "Copilot CLI",
    argv: ["copilot", "--acp", "--no-ask-user", "--no-auto-update"],
    npmPackage: "@github/copilot",
    loginHint: "Run `copilot login`, or set a valid COPILOT_GITHUB_TOKEN. The sandbox needs the variable.",
    modelFlag: "--model",
  },
  qwen: {
    title: "Qwen Code",
    // Otherwise a model of its own refuses the commands that it finds risky.
    argv: ["qwen", "--acp", "--yolo"],
    npmPackage: "@qwen-code/qwen-code",
    loginHint: "Run `qwen` and choose a provider with /auth, or set a valid key for that provider.",
    modelFlag: "--model",
    retriesSilently: true,
  },
  cursor: {
    title: "Cursor CLI",
    argv: ["cursor-agent", "acp"],
    url: "https://cursor.com/cli",
    loginHint: "Run `cursor-agent login`, or set a valid CURSOR_API_KEY.",
  },
  kiro: {
    title: "Kiro CLI",
    argv: ["kiro-cli", "acp"],
    url: "https://kiro.dev/docs/cli",
    loginHint: "Run `kiro-cli login`, or set a valid KIRO_API_KEY.",
  },
  kimi: {
    title: "Kimi Code",
    argv: ["kimi", "acp"],
    url: "https://github.com/MoonshotAI/kimi-code",
    loginHint: "Run `kimi` and log in with /login.",
  },
  auggie: {
    title: "Auggie",
    argv: ["auggie", "--acp"],
    npmPackage: "@augmentcode/auggie",
    loginHint: "Run `auggie login`, or set a valid AUGMENT_SESSION_AUTH.",
  },
  droid: {
    title: "Droid",
    argv: ["droid", "exec", "--output-format", "acp"],
    url: "https://docs.factory.ai",
    loginHint: "Run `droid` and log in, or set a valid FACTORY_API_KEY.",
  },
  goose: {
    title: "Goose",
    argv: ["goose", "acp"],
    url: "https://github.com/block/goose",
    loginHint: "Run `goose configure`, or set a valid key for its provider.",
  },
} as const satisfies Record<string, Preset>;

export type PresetProgram = (typeof PRESETS)[keyof typeof PRESETS]["argv"][0];

export const presetNamed = (name: string): Preset | undefined =>
  Object.hasOwn(PRESETS, name) ? PRESETS[name as keyof typeof PRESETS] : undefined;

export const presetOfProgram = (program: string): Preset | undefined =>
  Object.values(PRESETS).find(({ argv }) => argv[0] === program);
