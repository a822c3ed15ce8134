import { defineCommand } from "../command.ts";
import bash from "../completion/ralph.bash";
import fish from "../completion/ralph.fish";
import zsh from "../completion/ralph.zsh";

/** Each hands the words so far to `ralph __complete`, so a saved copy never goes out of date. */
const SCRIPTS = { bash, zsh, fish };

export const command = defineCommand({
  options: (parser) =>
    parser.positional("shell", {
      choices: ["bash", "zsh", "fish"] as const,
      demandOption: true,
      describe: "Which shell",
    }),
  examples: [
    ['eval "$($0 completion bash)"', "In ~/.bashrc"],
    ['eval "$($0 completion zsh)"', "In ~/.zshrc, after compinit"],
    ["$0 completion fish | source", "In ~/.config/fish/config.fish"],
  ],
  run: ({ shell }, { output }) => output.line(SCRIPTS[shell].trimEnd()),
});
