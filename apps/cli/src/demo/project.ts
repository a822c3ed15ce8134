import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { initProject } from "@ralph/core/scaffold/init";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { git } from "@ralph/core/system/git";

export const SCRIPTED_AGENT = "scripted-demo-agent";

const TASKS = `# Shopping cart

## Tasks

- [ ] Add up the cart
  - \`total(items)\` in cart.js sums \`cents * quantity\`
  - Verify: node -e "assert.equal(require('./cart').total([{cents: 250, quantity: 2}]), 500)"
- [ ] Apply a percentage discount
  - \`discount(cents, percent)\` gives whole cents, rounded down
  - Depends on: 1
- [ ] Format a price
  - \`format(1250)\` gives "$12.50"

Each task adds a check to test.js.
`;

const TESTS = `const cart = require("./cart");

function check(name, actual, expected) {
  if (actual === expected) return console.log(\`ok: \${name}\`);
  console.log(\`FAIL \${name}: expected \${expected}, got \${actual}\`);
  process.exitCode = 1;
}

check("the module loads", typeof cart, "object");
`;

/** A small repository with three tasks and one gate. Gives its root, which is alone in a new temporary folder. */
export async function createDemoProject(agentArgv: readonly string[]): Promise<string> {
  const root = join(realpathSync(mkdtempSync(join(tmpdir(), "ralph-demo-"))), "cart");
  const files = {
    "package.json": '{ "type": "commonjs" }\n',
    "cart.js": "// Prices are in cents.\n",
    "test.js": TESTS,
    ".ralph/PRD.md": TASKS,
    ".ralph/ralph.toml": `[loop]\nmax_iterations = 10\n\n[gates]\ncommands = ["node test.js"]\n\n[runners.${SCRIPTED_AGENT}]\nargv = ${JSON.stringify(agentArgv)}\nformat = "claude"\n`,
  };
  for (const [file, text] of Object.entries(files)) writeAtomic(join(root, file), text, { durable: false });
  await git(root, ["init", "--quiet", "--initial-branch=main"]);
  // The demo must work on a machine where git is not set up, and must not ask for a signing key.
  const settings = {
    "user.name": "Ralph demo",
    "user.email": "demo@localhost",
    "commit.gpgSign": "false",
    "core.hooksPath": ".git/hooks",
  };
  for (const setting of Object.entries(settings)) await git(root, ["config", ...setting]);
  await initProject(root);
  await git(root, ["add", "--all", "--force"]);
  await git(root, ["commit", "--quiet", "--message", "Start the cart"]);
  return root;
}
