import { checkoutPathFinder, otherHomeFinder, ownHomeFinder } from "./absolute-paths.ts";
import { escapeFinder } from "./escaping-paths.ts";
import { type Finder, offsetsOf, pathAt, type Rule } from "./rule.ts";

const runsFinder: Finder = ({ text }) =>
  offsetsOf("outputs/runs", text)
    .filter((index) => !/[\w-]/.test(text.charAt(index - 1) + text.charAt(index + "outputs/runs".length)))
    .map((index) => ({ index, value: pathAt(text, index, 0) }));

/** The rules that read text. To add one, add it here. */
export const RULES: readonly Rule[] = [
  {
    name: "own-home",
    idPrefix: "hardcoded",
    category: "hardcoded_path",
    title: "Your home path",
    remedy: "Use a path relative to the project, $HOME, or an environment variable.",
    severity: {
      config: "critical",
      code: "critical",
      test: "critical",
      unknown: "high",
      sample: "low",
      docs: "low",
      comment: "low",
    },
    clues: ({ home }) => [home],
    finder: ownHomeFinder,
  },
  {
    name: "other-home",
    idPrefix: "hardcoded",
    category: "hardcoded_path",
    title: "Someone else's home path",
    remedy: "Use a path relative to the project, $HOME, or an environment variable.",
    // Tests are full of made-up people.
    severity: { config: "high", code: "high", test: "low", unknown: "low", sample: "low", docs: "low", comment: "low" },
    clues: () => ["/home", "Users", "users"],
    finder: otherHomeFinder,
  },
  {
    name: "checkout-path",
    idPrefix: "hardcoded",
    category: "hardcoded_path",
    title: "Absolute path of this checkout",
    remedy: "Make it relative: from a worktree it leads back to this checkout's files.",
    severity: { config: "high", code: "high", test: "high" },
    clues: ({ mainRoot }) => [mainRoot],
    finder: checkoutPathFinder,
  },
  {
    name: "escape",
    idPrefix: "escape",
    category: "escaping_path",
    title: "Path that leaves the checkout",
    remedy:
      "Bring the target into the project, or name it in an environment variable: a worktree has other neighbours.",
    severity: { config: "high", code: "high" },
    finder: escapeFinder,
  },
  {
    name: "run-outputs",
    idPrefix: "structure",
    category: "rigid_structure",
    title: "Dependence on outputs/runs",
    remedy: "Make the folder a setting, and create it when it is missing.",
    severity: { config: "medium", code: "medium" },
    // It starts with a slash, as most clues do, which keeps the one pass quick.
    clues: () => ["/runs"],
    finder: () => runsFinder,
  },
];
