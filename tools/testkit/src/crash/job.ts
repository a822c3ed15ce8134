import type { Sandbox } from "../sandbox.ts";
import { type LoopProject, scriptedLoop } from "../scripted-loop.ts";

/** Each title is also what the agent does with that task. The outcome is the same wherever a crash falls. */
const BEHAVIOURS = ["plain", "commits", "lies", "steps", "tidies", "hopeless"];

/** The attempts that a task must have used in the end. A crash uses none. */
export const ATTEMPTS: Record<string, number> = { lies: 2, hopeless: 2, waits: 0 };
export const COST_PER_CALL = 0.25;
export const USERS_FILES = { "notes.txt": "The user's own\n", "drafts/idea.md": "Not for git\n" };

// Each call leaves a line in the tree and then notes outside it that it did, so lost work shows.
const AGENT = String.raw`
[ "$RALPH_ROLE" = build ] || exit 1
committed=" $(git log HEAD main --format='%(trailers:key=Ralph-Task,valueonly)' | tr '\n' ' ')"
case $committed in *" $RALPH_TASK_ID "*) echo "$task was begun again after its commit" >> "$RECORDS/faults";; esac
id=0
while IFS= read -r line; do
  case $line in "- ["*) id=$((id + 1));; esac
  case $line in "- [x] "*)
    case $committed in *" $id "*) ;; *) echo "call $call found an unverified tick: $line" >> "$RECORDS/faults";; esac
  esac
done < "$RALPH_TASK_FILE"
echo "call $call" >> "$task.work"
echo "$task call $call" >> "$RECORDS/written"
case $task in
  plain) tick;;
  commits) git add -A; git commit -qm "Work on it"; echo more >> commits.more; tick;;
  lies) case $prompt in *"What went wrong last time"*) rm -f lies.bad;; *) touch lies.bad;; esac; tick;;
  steps) [ "$(wc -l < steps.work)" -lt 3 ] || tick;;
  tidies) rm -f old.txt notes.txt; echo new > kept.txt; tick;;
  hopeless) touch hopeless.bad; git add hopeless.work; git commit -qm "Try it"; tick;;
esac
echo "$task" >> "$RECORDS/charged"
result "Done" ${COST_PER_CALL}
`;

// Like real gates, it leaves a report, and reformats a file that the agent did not touch.
const GATE = `#!/bin/sh
echo ran > report.log
[ ! -e plain.work ] || grep -q new style.txt || echo new > style.txt
for file in *.bad; do [ ! -e "$file" ] || { echo "$file is in the way"; exit 1; }; done
`;

export interface Job {
  project: LoopProject;
  titles: string[];
  listFile: string;
  listIsTracked: boolean;
}

/** A project with one task of each behaviour in a random order, and one that depends on the task that blocks. */
export function createJob(sandbox: Sandbox, random: () => number, config = ""): Job {
  const titles = BEHAVIOURS.map((title) => ({ title, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ title }) => title);
  const list = `${titles.map((title) => `- [ ] ${title}\n`).join("")}- [ ] waits\n  - Depends on: ${titles.indexOf("hopeless") + 1}\n`;
  const listFile = random() < 0.5 ? ".ralph/PRD.md" : "TODO.md";
  const listIsTracked = random() < 0.6;
  const project = scriptedLoop(sandbox, {
    tasks: null,
    agent: AGENT,
    format: "claude",
    gates: ["./check"],
    loop: { max_attempts_per_task: 2 },
    config: `[files]\nprd = "${listFile}"\n${config}`,
    files: {
      check: GATE,
      "style.txt": "old\n",
      "old.txt": "old\n",
      "kept.txt": "old\n",
      ...(listIsTracked && { [listFile]: list }),
    },
  });
  project.write({ ...USERS_FILES, [listFile]: list });
  return { project, titles: [...titles, "waits"], listFile, listIsTracked };
}
