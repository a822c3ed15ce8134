import { defineConfig } from "vitest/config";

/** Tests that lie beside their code, and need no build, browser, sshd or agent CLI. */
const FAST = ["{apps,packages}/*/src/**/*.test.ts", "packages/agents/test/!(real-clis).test.ts"];

export default defineConfig({
  test: {
    // Tests start real processes, often on a busy machine. The limit only catches hangs.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 3,
    projects: [
      { extends: true, test: { name: "fast", include: FAST } },
      {
        extends: true,
        test: { name: "end-to-end", include: ["{apps,packages,tools}/*/{src,test}/**/*.test.ts"], exclude: FAST },
      },
    ],
    coverage: {
      include: ["packages/*/src/**/*.ts"],
      reporter: [["text", { skipFull: true }], "html"],
    },
  },
});
