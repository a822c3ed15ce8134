// Loaded into `ralph` with --require: stops the process at its n-th change to the outside world, and says so.
// A timer hardly ever hits the microseconds between two writes; counting them hits each, at any machine speed.
const childProcess = require("node:child_process");
const fs = require("node:fs");

let stepsLeft = Number(process.env.FREEZE_AT_STEP);
const freeze = process.env.FREEZE === "true";
const { writeSync } = fs;

function step(name, subject) {
  if (--stepsLeft !== 0) return;
  writeSync(2, `\nAT STEP ${name} ${subject}\n`);
  if (freeze) process.kill(process.pid, "SIGSTOP");
}

for (const name of ["renameSync", "writeFileSync", "appendFileSync", "rmSync", "unlinkSync", "copyFileSync"]) {
  const call = fs[name];
  fs[name] = (...args) => {
    step(name, args[0]);
    return call(...args);
  };
}

const { spawn } = childProcess;
childProcess.spawn = (command, args, options) => {
  step("before", `${command} ${args.join(" ")}`);
  const child = spawn(command, args, options);
  // Deferred, so that the child has been given its input.
  setImmediate(step, "during", `${command} ${args.join(" ")}`);
  return child;
};
