import { asText, type Fields } from "../fields.ts";

const NAMES_BY_KIND = {
  read: ["Read", "NotebookRead", "read_file", "read_many_files", "read"],
  edit: ["Edit", "MultiEdit", "NotebookEdit", "replace", "edit", "multiedit"],
  write: ["Write", "write_file", "write"],
  patch: ["file_change", "apply_patch", "patch"],
  shell: ["Bash", "PowerShell", "command_execution", "run_shell_command", "bash"],
  list: ["LS", "list_directory", "list"],
  glob: ["Glob", "glob"],
  grep: ["Grep", "grep_search", "search_file_content", "grep"],
  fetch: ["WebFetch", "web_fetch", "webfetch"],
  webSearch: ["WebSearch", "web_search", "google_web_search", "websearch"],
  subagent: ["Agent", "Task", "invoke_agent", "task", "spawn_agent"],
  waitForSubagent: ["wait", "wait_agent"],
  plan: ["TodoWrite", "TaskCreate", "TaskUpdate", "todo_list", "write_todos", "todowrite"],
  skill: ["Skill", "activate_skill", "skill"],
} as const;

export type ToolKind = keyof typeof NAMES_BY_KIND;

const KINDS = new Map<string, ToolKind>(
  Object.entries(NAMES_BY_KIND).flatMap(([kind, names]) => names.map((name) => [name, kind as ToolKind] as const)),
);

/** What a tool does, whichever agent names it. */
export const toolKind = (name: string): ToolKind | undefined => KINDS.get(name);

export const filePathOf = (input: Fields): string =>
  asText(
    input.file_path ?? input.filePath ?? input.notebook_path ?? input.absolute_path ?? input.dir_path ?? input.path,
  );
