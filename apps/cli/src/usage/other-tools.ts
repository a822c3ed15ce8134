// Commands and flags that ralph-gold's and ralph-orchestrator's users will type, with what stands in for each.

const CARRIES_ON = "ralph run always carries on where the last run stopped.";

const INSTEAD = new Map(
  Object.entries({
    "ralph resume": CARRIES_ON,
    "ralph loops resume": CARRIES_ON,
    "ralph supervise": "For a run that outlives the terminal: ralph run --detach",
    "ralph watch": "To follow a loop: ralph loops logs --follow, or ralph monitor",
    "ralph tui": "To follow a loop: ralph loops logs --follow, or ralph monitor",
    "ralph serve": "For a page, a health check and metrics: ralph monitor",
    "ralph stats": "For time and cost by task: ralph report",
    "ralph blocked": "To list the blocked tasks: ralph task list --status blocked",
    "ralph retry-blocked": "To reopen a task: ralph unblock <task>",
    "ralph state": "To bring the state in line with the list: ralph diagnose --fix",
    "ralph sync": "To bring the state in line with the list: ralph diagnose --fix",
    "ralph explain": "To see what the next iteration would do: ralph run --dry-run",
    "ralph quickstart": "To set a project up: ralph init",
    "ralph regen-plan": "To plan what the specs ask for and is still missing: ralph plan",
    "ralph tools task": "Tasks are kept in the task list: ralph task --help",
    "--verbosity": "Use --quiet or --verbose, or set output.verbosity in ralph.toml.",
    "--stream": "A run always shows what the agent does. --verbose leaves nothing out.",
    "--quick": "For one iteration: ralph step",
    "--hotfix": "No flag skips a gate. To tick a task on your word: ralph task done <task>",
    "--reopen-target": "To reopen a blocked task: ralph unblock <task>",
    "--allow-blocked-target": "To reopen a blocked task: ralph unblock <task>",
  }),
);

/** `typed` is a whole command, or one flag. */
export const insteadOf = (typed: string): string | undefined => INSTEAD.get(typed);
