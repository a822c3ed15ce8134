import { writeFileSync } from "node:fs";

/** A run with `--until` an hour from now, whose clock `passTime` puts forward by two. */
export function startUntil(project, ...flags: string[]) {
  const [clock, mark] = [`${project.records}/clock.cjs`, `${project.records}/later`];
  const isLater = `require("fs").existsSync(${JSON.stringify(mark)})`;
  writeFileSync(clock, `const now = Date.now; Date.now = () => now() + (${isLater} ? 7_200_000 : 0);`);
  const time = new Date(Date.now() + 3_600_000).toISOString().slice(11, 16);
  const env = { TZ: "UTC", NODE_OPTIONS: `--require ${JSON.stringify(clock)}` };
  return {
    ...project.start(["run", "--until", time, ...flags], { env }),
    time,
    passTime: () => writeFileSync(mark, ""),
  };
}
