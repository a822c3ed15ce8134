import { isGenerated, roleOf } from "./file-role.ts";
import type { Piece, Purpose } from "./rules/rule.ts";

const INSTRUCTIONS =
  /(?:^|\/)(?:(?:AGENTS?|CLAUDE|GEMINI|SKILL|[\w-]*(?:\.|copilot-)instructions)(?:\.local)?\.md|\.\w+rules|\.\w+\/(?:\w*rules|commands?|agents?|prompts|steering)\/.*\.mdc?)$|^(?:\.ralph\/)?PROMPT\w*\.md$/i;

/** What builds and installers write, and write again elsewhere. */
const TOOL_OUTPUT =
  /(?:^|\/)(?:_*generated_*|obj|target|\.?\w*env\/(?:bin|Scripts)|site-packages|(?:var|bootstrap)\/cache|templates_c|\.(?:build|next|nuxt|output|svelte-kit|vercel|wrangler|dart_tool|history|cache))\/|(?:^|\/)(?:local\.properties|pyvenv\.cfg|cmake_install\.cmake|configure)$|\.(?:iml|m4|template|dist)$/i;
const BUNDLE = /__webpack_require__|_jsxFileName|^\/\/# sourceMap|:\[function\(\w+,module,exports\)\{/m;

/** Formats that hold settings as often as they hold records. */
const DATA = /\.(?:json[c5]?|ya?ml|xml|html?)$/i;
const RECORD_NAME =
  /(?:^|[/._-])(?:(?:report|result|artifact|log|output|session|trace|receipt|baseline|backup)s?|\w*runs|out|evidence|history|state|cache|te?mp|archive|wandb|20\d\d-?\d\d-?\d)[/._\d-]/i;
/** A time of day, the outcome of a command, or a list of rows. */
const RECORD_TEXT = /-\d\d[T ]\d\d:\d\d|"(?:exit_?code|stdout|elapsed\w*|sha256)"|^\s*\[/i;
const MANIFEST = /(?:^|\/)(?:config\/[^/]+|(?:package|composer|tsconfig)\.json|pom\.xml)$/i;
/** Below the top folder, JSON and XML are data unless their name says otherwise. */
const SETTINGS =
  /^[^/]*$|\.(?:ya?ml|html?)$|conf|settings|mcp|hooks|\.vscode\/|devcontainer|build\.xml|log(?:back|4j)/i;
/** People do not type this many characters of settings, or a home this often. */
const LARGEST_CONFIG = 32 * 1024;
const MOST_HOMES = 20;

const MADE_UP = /(?:^|[/._-])(?:mock|fake|fixture)s?(?:[/._-]|data)/i;
/** These may run in an image, on a server, or never again. */
const RUNS_ELSEWHERE = /(?:^|\/)\.?(?:docker|devcontainer|ansible|playbooks|archived?|backups?)\/|entrypoint/i;
/** Mostly lists that a tool keeps. */
const DOT_FILE = /(?:^|\/)\.(?!\w*profile)[\w-]+$/;

/** What a file's paths are for, as far as the whole file tells. */
export function purposeOf({ file, text, line }: Piece): Purpose {
  // Not those among docs, samples or tests, where a script would not count either.
  if (INSTRUCTIONS.test(file) && roleOf(`${file}.sh`) === "code") return "instructions";
  const role = roleOf(file, text);
  if (role === "docs" || role === "sample") return "mention";
  if (TOOL_OUTPUT.test(file) || isGenerated(file, text) || BUNDLE.test(text)) return "mention";
  if ((role === "unknown" || DATA.test(file)) && !MANIFEST.test(file)) {
    if (line > 1 || text.length > LARGEST_CONFIG || RECORD_NAME.test(file)) return "mention";
    if (role === "test" || role === "unknown" || !SETTINGS.test(file)) return "unknown";
    if (RECORD_TEXT.test(text) || text.split(/\/home\/|Users[\\/]/).length > MOST_HOMES) return "unknown";
  }
  if (role === "test" || MADE_UP.test(file)) return "test";
  return RUNS_ELSEWHERE.test(file) || (role === "code" && DOT_FILE.test(file)) ? "unknown" : "runs";
}
