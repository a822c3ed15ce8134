import { calls, init, result, says, uses } from "@ralph/testkit/log-lines";

/** What the scripted agent does in one iteration. */
interface Turn {
  output: string;
  /** The file that it changes. */
  file: string;
  /** `claim`: ticks its task. `hang`: is still at work when the picture is taken. `fail`: exits with an error. */
  ending: "claim" | "hang" | "fail";
  /** What the project's tests then complain of. */
  failure?: string;
}

export interface Scene {
  vm: string;
  project: string;
  branch: string;
  tasks: string[];
  turns: Turn[];
  /** The loop is ready for the picture when its log holds this. */
  readyAt: string;
  /** When it is shown to have started and to have last written, in minutes before the picture. */
  minutesAgo: [number, number];
}

const lines = (amount: number, word: string): string =>
  Array.from({ length: amount }, (_, index) => `${word}${index}`).join("\n");
const read = (file: string): string => uses("Read", { file_path: file });
const edit = (file: string, added: number, removed: number): string =>
  uses("Edit", { file_path: file, old_string: lines(removed, "old"), new_string: lines(added, "new") });
const write = (file: string, added: number): string => uses("Write", { file_path: file, content: lines(added, "new") });
const run = (command: string, failure?: string): string =>
  uses("Bash", { command }, failure ? `Exit code 1\n${failure}` : "ok", failure !== undefined);

/** An ordinary iteration on one module. `size` varies its length and its cost. */
function work(name: string, size: number, lastWords: string): string {
  const [source, test] = [`src/${name}.ts`, `src/${name}.test.ts`];
  const rounds = Array.from({ length: size }, (_, round) => [
    uses("Grep", { pattern: name }, `Found 2 files\n${source}\n${test}`),
    read(source),
    read(test),
    edit(source, 4 + 5 * round, 1 + round),
    run(`npm test -- ${name}`, round === 1 && size > 7 ? "1 failing" : undefined),
  ]);
  return [init(), ...rounds.flat(), says(lastWords), result(0.17 * size + 0.013 * name.length)].join("");
}

const done = (name: string, size: number, lastWords = "The tests pass."): Turn => ({
  output: work(name, size, lastWords),
  file: `src/${name}.ts`,
  ending: "claim",
});
const refused = (name: string, size: number, lastWords: string, failure: string): Turn => ({
  ...done(name, size, lastWords),
  failure,
});
const atWork = (steps: string[], command: string): Turn => ({
  output: [init(), ...steps, calls("at-work", "Bash", { command })].join(""),
  file: "src/index.ts",
  ending: "hang",
});

function hitsLimit(): Turn {
  const limit = { status: "rejected", rateLimitType: "five_hour", resetsAt: Math.round(Date.now() / 1000) + 47 * 60 };
  const records = [
    { type: "rate_limit_event", rate_limit_info: limit },
    {
      type: "result",
      subtype: "success",
      is_error: true,
      api_error_status: 429,
      result: "You've hit your 5-hour limit",
    },
  ];
  const steps = [init(), read("src/search.ts"), edit("src/search.ts", 21, 6)];
  return {
    output: steps.join("") + records.map((record) => `${JSON.stringify(record)}\n`).join(""),
    file: "src/search.ts",
    ending: "fail",
  };
}

const ROUNDING = "expected 19.99, got 19.98";

export const SCENES: Scene[] = [
  {
    vm: "atlas",
    project: "shop-api",
    branch: "refunds",
    tasks: [
      "Record payments per order",
      "Refund a whole order",
      "Email the customer",
      "Refund part of an order",
      "Refuse a second refund",
      "Add refunds to the daily report",
      "Document the endpoints",
    ],
    turns: [
      done("payments", 7),
      done("refunds", 9),
      done("mailer", 4, "The email goes out once the refund has settled."),
      atWork(
        [
          says("Partial refunds need the amount that was already paid back."),
          read("src/order.ts"),
          edit("src/refunds.ts", 18, 4),
          write("src/partial-refunds.test.ts", 42),
        ],
        "npm test -- refunds",
      ),
    ],
    readyAt: "at-work",
    minutesAgo: [29, 0.1],
  },
  {
    vm: "borealis",
    project: "billing",
    branch: "tax-tables",
    tasks: ["Add the tax table", "Import the regional rates", "Show tax on invoices", "Round tax per line item"],
    turns: [
      done("tax-table", 5),
      done("rates", 3),
      done("invoice", 6),
      refused("rounding", 4, "Tax is now rounded on each line.", ROUNDING),
      refused("rounding", 3, "I switched to integer cents.", ROUNDING),
      refused("rounding", 5, "Rounding should be right now.", ROUNDING),
    ],
    readyAt: "run_ended",
    minutesAgo: [41, 12],
  },
  {
    vm: "cygnus",
    project: "ingest",
    branch: "retries",
    tasks: [
      "Split uploads into chunks",
      "Checksum each chunk",
      "Resume an upload after a crash",
      "Back off on 503",
      "Report progress",
    ],
    turns: [
      done("chunks", 8),
      done("checksum", 6),
      refused("resume", 7, "Uploads resume from the journal.", "resumes after a crash: chunk 3 was sent twice"),
      atWork(
        [says("The journal is written after the send, so a crash repeats a chunk."), edit("src/journal.ts", 9, 7)],
        "npm test -- resume",
      ),
    ],
    readyAt: "at-work",
    minutesAgo: [26, 0.3],
  },
  {
    vm: "draco",
    project: "docs-site",
    branch: "search",
    tasks: [
      "Build the search index",
      "Add the search box",
      "Rank titles above body text",
      "Highlight matches",
      "Search by keyboard",
      "Index the API pages",
    ],
    turns: [done("index", 6), done("search-box", 8, "The box opens with the slash key."), hitsLimit()],
    readyAt: '"type":"waiting"',
    minutesAgo: [28, 4],
  },
  {
    vm: "laptop",
    project: "invoice-cli",
    branch: "main",
    tasks: ["Parse the flags", "Read CSV exports", "Print totals", "Write PDF invoices"],
    turns: [
      done("flags", 3),
      done("csv", 6),
      done("totals", 4),
      done("pdf", 7, "Invoices are written as A4 PDF files."),
    ],
    readyAt: "run_ended",
    minutesAgo: [33, 6],
  },
];
