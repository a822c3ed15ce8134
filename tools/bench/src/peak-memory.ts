import { RALPH_BIN } from "@ralph/testkit/paths";
import type { Project } from "@ralph/testkit/sandbox";

/** The most memory that `ralph <args>` held at once. */
export async function peakMegabytes(project: Project, args: string[]): Promise<number> {
  const [hook, report] = [`${project.sandbox.dir}/peak.cjs`, `${project.sandbox.dir}/peak`];
  project.write({
    [hook]: `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(report)}, String(process.resourceUsage().maxRSS)));`,
  });
  // On Linux a process's peak starts at its parent's size, so a small shell stands between.
  const shell = ["sh", "-c", '"$@"; exit $?', "sh"];
  const { code, all } = await project.spawn([...shell, process.execPath, "--require", hook, RALPH_BIN, ...args])
    .finished;
  if (code !== 0) throw new Error(all.slice(-2000));
  return Number(project.read(report)) / 1024;
}
