import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{apps,packages,tools}/*/{src,test}/**/*.test.ts"],
    // Tests start real processes, often on a busy machine. The limit only catches hangs.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 3,
  },
});
