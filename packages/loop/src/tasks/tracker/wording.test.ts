import { expect, test } from "vitest";
import { readWording } from "./wording.ts";

const BODY = `Users cannot log in.

## Acceptance criteria
- The form has a label
- [x] It says why

## Notes
- Not a criterion
- [ ] #4 Write the model
Blocked by #2 and acme/lib#9
**Verify:** \`npm test\`
Verify: the page looks right

\`\`\`html
<!-- shown -->
Verify: \`rm -rf shown-as-code\`
\`\`\`
> Verify: \`quoted\`
<!-- Verify: \`hidden\` -->`;

test.for(["\n", "\r\n"])("an issue's text gives criteria, commands and blockers, with the line end %j", (eol) => {
  const wording = readWording("Log\nin", BODY.replaceAll("\n", eol), ["bug", "P2", "priority: high"]);

  expect(wording).toMatchObject({
    title: "Log in",
    criteria: ["The form has a label", "It says why", "Verify: the page looks right"],
    verify: ["npm test"],
    after: ["#4", "#2", "acme/lib#9"],
    priority: 1,
  });
  expect(wording.description).toMatch(/Not a criterion[\s\S]*<!-- shown -->/);
  expect(wording.description).not.toContain("hidden");
});
