// Preloaded on Linux, this makes Ralph take its macOS paths, with a `ps` that answers as the one there does.
const childProcess = require("node:child_process");

const { execFileSync } = childProcess;
/** The system hides the environment of its own programs. */
const SYSTEM_PROGRAM = /^\s*\d+ \/bin\/sleep /;

if (process.platform === "linux") {
  Object.defineProperty(process, "platform", { value: "darwin" });
  childProcess.execFileSync = (program, args, options) => {
    if (program !== "ps" || !args[0].startsWith("-ax")) return execFileSync(program, args, options);
    const lines = execFileSync(program, [args[0].slice(1).replace("E", "e"), ...args.slice(1)], options).split("\n");
    return lines.map((line) => SYSTEM_PROGRAM.exec(line)?.[0] ?? line).join("\n");
  };
}
