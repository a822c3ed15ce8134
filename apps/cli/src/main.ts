import { runCli } from "./cli.ts";

runCli(process.argv.slice(2)).then((exitCode) => {
  process.exitCode = exitCode;
});
