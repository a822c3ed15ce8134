import { findCheckoutPath, findDrives, findOtherHomes, findOwnHome } from "./absolute-paths.ts";
import { findEscapes } from "./escaping-paths.ts";
import { type Finder, pathAt, type Rule } from "./rule.ts";

const RUNS = /(?<![\w-])outputs\/runs(?![\w-])/g;
const findRuns: Finder = ({ text }) =>
  [...text.matchAll(RUNS)].map(({ index }) => ({ index, value: pathAt(text, index) }));

const HARDCODED = {
  idPrefix: "hardcoded",
  category: "hardcoded_path",
  remedy: "Use a path relative to the project, $HOME, or an environment variable.",
};

export const RULES: readonly Rule[] = [
  {
    ...HARDCODED,
    name: "own-home",
    title: "Your home path",
    severity: { runs: "critical", test: "critical", instructions: "high", unknown: "medium", mention: "low" },
    find: findOwnHome,
  },
  {
    ...HARDCODED,
    name: "other-home",
    title: "Someone else's home path",
    // Tests are full of made-up people.
    severity: { runs: "high", test: "low", instructions: "high", unknown: "medium", mention: "low" },
    find: findOtherHomes,
  },
  {
    ...HARDCODED,
    name: "checkout-path",
    title: "Absolute path of this checkout",
    remedy: "Make it relative: from a worktree it leads back to this checkout's files.",
    severity: { runs: "high", test: "high", instructions: "high", unknown: "medium" },
    find: findCheckoutPath,
  },
  {
    ...HARDCODED,
    name: "drive-path",
    title: "Path on a Windows drive",
    severity: { runs: "high", instructions: "high", unknown: "low" },
    find: findDrives,
  },
  {
    name: "escape",
    idPrefix: "escape",
    category: "escaping_path",
    title: "Path that leaves the checkout",
    remedy:
      "Bring the target into the project, or name it in an environment variable: a worktree has other neighbours.",
    severity: { runs: "high" },
    needsNoClue: true,
    find: findEscapes,
  },
  {
    name: "run-outputs",
    idPrefix: "structure",
    category: "rigid_structure",
    title: "Dependence on outputs/runs",
    remedy: "Make the folder a setting, and create it when it is missing.",
    severity: { runs: "medium" },
    find: findRuns,
  },
];

/** Every match holds one of these, the home or the checkout's path. One pass for them spares most files the rest. */
export const CLUES = String.raw`/home|/Users|/runs|/mnt/|useradd|adduser|:[\\/][^/][^]{2}(?<=\b\w[^]{5})`;
