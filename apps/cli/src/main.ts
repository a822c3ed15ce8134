import { VERSION } from "./version.ts";

const args = process.argv.slice(2);

if (args.length === 1 && args[0] === "--version") {
  process.stdout.on("error", () => {}).write(`${VERSION}\n`);
} else {
  import("./cli.ts")
    .then(({ runCli }) => runCli(args))
    .then((exitCode) => {
      process.exitCode = exitCode;
    });
}
