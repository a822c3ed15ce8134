import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { launchBrowser } from "@ralph/testkit/browser";
import { useSandbox } from "@ralph/testkit/project";
import { requireProgram } from "@ralph/testkit/requirements";
import { createSandbox, type Sandbox } from "@ralph/testkit/sandbox";
import { type Relay, startRelay } from "@ralph/testkit/sshd-relay";
import type { Browser, Locator, Page } from "playwright-core";
import { afterAll, expect, type TestContext } from "vitest";
import { startMonitor } from "../../src/server/start-monitor.ts";

const PATIENCE_MS = 60_000;

let shared: { browser: Promise<Browser>; sandbox: Sandbox } | undefined;

afterAll(async () => {
  await (await shared?.browser)?.close();
  await shared?.sandbox.dispose();
  shared = undefined;
});

/** A tab of its own, in a browser that the tests of a file share. The test fails if the page throws or breaks its policy. */
async function useTab(context: TestContext): Promise<Page> {
  const chromium = requireProgram(context, "chromium");
  if (!shared) {
    const sandbox = createSandbox();
    shared = { sandbox, browser: launchBrowser(chromium, sandbox.home) };
  }
  const page = await (await (await shared.browser).newContext({ viewport: { width: 1440, height: 900 } })).newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    if (/Content Security Policy|svelte\.dev/i.test(message.text())) faults.push(message.text());
  });
  context.onTestFinished(async () => {
    await page.context().close();
    expect(faults).toEqual([]);
  });
  return page;
}

/** An assertion that waits for the page. */
export function eventually<Value>(read: () => Promise<Value>): ReturnType<typeof expect.poll<Promise<Value>>> {
  return expect.poll(read, { timeout: PATIENCE_MS, interval: 50 });
}

export interface Dashboard {
  page: Page;
  /** Stands between the browser and the monitor. */
  relay: Relay;
  url: string;
  append(vm: string, text: string, file?: string): void;
  panel(vm: string): Locator;
  feed(vm: string): Locator;
  /** The names of the VMs, as they are laid out. */
  order(): Promise<(string | undefined)[]>;
  /** The summaries of the rows that are drawn. */
  rows(vm: string): Promise<string[]>;
  /** Everything that the server has, so that a test can wait for it while the page is cut off. */
  served(path: string): Promise<string>;
  restartMonitor(): Promise<void>;
}

interface Extras {
  sandbox?: Sandbox;
  /** Further entries for ralph-monitor.yaml. */
  vms?: object[];
}

/** The real monitor, following a folder for each key of `logs`, and its page. An empty text writes no log. */
export async function useDashboard(
  context: TestContext,
  logs: Record<string, string>,
  extras: Extras = {},
): Promise<Dashboard> {
  const page = await useTab(context);
  const { sandbox = useSandbox(), vms = [] } = extras;
  const folderOf = (vm: string): string => join(sandbox.dir, "logs", vm);
  const append = (vm: string, text: string, file = "build.jsonl"): void =>
    appendFileSync(join(folderOf(vm), file), text);
  for (const [vm, text] of Object.entries(logs)) {
    mkdirSync(folderOf(vm), { recursive: true });
    if (text) append(vm, text);
  }
  const configFile = join(sandbox.dir, "ralph-monitor.yaml");
  const local = Object.keys(logs).map((name) => ({ name, local: true, watchDir: folderOf(name) }));
  writeFileSync(configFile, JSON.stringify({ vms: [...local, ...vms] }));

  const start = (): ReturnType<typeof startMonitor> =>
    startMonitor({ home: sandbox.home, env: sandbox.env, configFile, port: 0 });
  let monitor = await start();
  const relay = await startRelay(() => Number(new URL(monitor.url).port));
  context.onTestFinished(async () => {
    await relay.close();
    await monitor.close();
  });
  const url = `http://127.0.0.1:${relay.port}/`;
  await page.goto(url);
  await page.getByRole("contentinfo").getByText("Connected", { exact: true }).waitFor();

  const panel = (vm: string): Locator => page.getByRole("region", { name: vm, exact: true });
  return {
    page,
    relay,
    url,
    append,
    panel,
    feed: (vm) => panel(vm).getByRole("log"),
    order: () => page.locator("section").evaluateAll((all) => all.map((section) => section.dataset.vm)),
    rows: async (vm) => (await panel(vm).locator(".summary").allTextContents()).map((text) => text.trim()),
    served: async (path) => (await fetch(new URL(path, monitor.url))).text(),
    async restartMonitor() {
      relay.block();
      await monitor.close();
      monitor = await start();
      relay.restore();
    },
  };
}
