// Loaded into `ralph` with --require: notes what the process holds and has used each time it starts the agent.
const childProcess = require("node:child_process");
const { appendFileSync, readdirSync } = require("node:fs");

const { spawn } = childProcess;
childProcess.spawn = (command, ...rest) => {
  if (command.endsWith("agent.sh")) {
    const { user, system } = process.cpuUsage();
    const sample = {
      wallMs: performance.now(),
      cpuMs: (user + system) / 1000,
      megabytes: process.memoryUsage.rss() / 2 ** 20,
      openFiles: readdirSync("/dev/fd").length,
    };
    appendFileSync(process.env.SAMPLES, `${JSON.stringify(sample)}\n`);
  }
  return spawn(command, ...rest);
};
