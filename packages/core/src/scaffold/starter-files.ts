import type { TaskListFormat } from "../task-list/task.ts";

/** Lists with no tasks: an example that counted would be worked on. */
export const EMPTY_LISTS: Record<TaskListFormat, string> = {
  markdown: `# Project

<!--
Say what you are building, then list the tasks below, or let \`ralph plan "<goal>"\` write them.
A task is a checkbox, and the bullets below it are its criteria:

- [ ] Add the cart model
  - An empty cart's total is 0
  - Verify: \`npm test -- cart\`
- [ ] Show the total on the checkout page
  - Depends on: 1
-->

## Tasks
`,
  yaml: `# List the tasks below, or let \`ralph plan "<goal>"\` write them. A task:
#
#   - id: 1
#     title: Add the cart model
#     acceptance: [An empty cart's total is 0]
#     verify: [npm test -- cart]
#     completed: false
version: 1
tasks:
`,
  json: `{
  "stories": []
}
`,
};

export function starterAgentNotes(gates: readonly string[], setup: string | null): string {
  const commands = [...(setup ? [`- Install: \`${setup}\``] : []), ...gates.map((gate) => `- Check: \`${gate}\``)];
  return `# Working in this project

<!-- Every prompt holds this file. Keep it short: how to build and test, conventions, traps. -->
${commands.length > 0 ? `\n## Commands\n\n${commands.join("\n")}\n` : ""}`;
}
