export const GLOBAL_FLAGS = {
  verbose: { alias: "v", type: "boolean", describe: "Show more, and stack traces on errors" },
  color: { choices: ["auto", "always", "never"], describe: "When to use colour" },
  help: { alias: "h", type: "boolean", describe: "Show this help" },
  version: { type: "boolean", describe: "Show Ralph's version" },
} as const;
