// Makes docs/images/monitor.png: `pnpm build`, then `pnpm --filter monitor screenshot`. It needs Chromium and sshd.
import { mkdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { launchBrowser } from "@ralph/testkit/browser";
import { REPO_ROOT } from "@ralph/testkit/paths";
import { createSandbox } from "@ralph/testkit/sandbox";
import { startSshd } from "@ralph/testkit/sshd";
import type { Page } from "playwright-core";
import { PNG } from "pngjs";
import { startMonitor } from "../../src/server/start-monitor.ts";
import { playScene, spreadOut } from "./play-scene.ts";
import { SCENES } from "./scenes.ts";

const PICTURE = join(REPO_ROOT, "docs/images/monitor.png");

async function pictureOtherViews(page: Page, url: string, folder: string): Promise<void> {
  await page.goto(url);
  await page.getByRole("link", { name: "Open this loop's page" }).first().click();
  await page.getByRole("list", { name: "Failed attempts" }).getByRole("button").last().click();
  await page.getByText("What failed").waitFor();
  await page.getByText("All VMs").scrollIntoViewIfNeeded();
  await page.screenshot({ path: join(folder, "loop.png") });
  await page.setViewportSize({ width: 360, height: 740 });
  await page.screenshot({ path: join(folder, "loop-phone.png") });
  await page.getByText("All VMs").click();
  await page.waitForTimeout(1500);
  await page.screenshot({ path: join(folder, "phone.png") });
}

const sandbox = createSandbox();
const cleanUps: (() => Promise<unknown>)[] = [sandbox.dispose];
try {
  const sshd = await startSshd(join(sandbox.dir, "sshd"));
  cleanUps.push(sshd.stop);
  const ssh = join(sandbox.home, ".ssh");
  mkdirSync(ssh);
  writeFileSync(join(ssh, "known_hosts"), `[127.0.0.1]:${sshd.port} ${sshd.hostKeys[0]}\n`);
  writeFileSync(join(ssh, "config"), `Host *\nHostName 127.0.0.1\nPort ${sshd.port}\nUser ${sshd.user}\n`);

  const played = await Promise.all(SCENES.map(async (scene) => ({ scene, log: await playScene(sandbox, scene) })));
  const vms = played.map(({ scene, log }) => {
    const watchDir = join(sandbox.dir, "logs", scene.vm);
    mkdirSync(watchDir, { recursive: true });
    const file = join(watchDir, "build.jsonl");
    const lastWritten = new Date(Date.now() - scene.minutesAgo[1] * 60_000);
    writeFileSync(file, spreadOut(log, scene));
    utimesSync(file, lastWritten, lastWritten);
    const access = scene.vm === "laptop" ? { local: true } : { host: scene.vm, key: sshd.keyFile };
    return { name: scene.vm, watchDir, ...access };
  });
  const configFile = join(sandbox.dir, "ralph-monitor.yaml");
  writeFileSync(configFile, JSON.stringify({ vms }));
  const monitor = await startMonitor({ home: sandbox.home, env: sandbox.env, configFile, port: 0 });
  cleanUps.push(() => monitor.close());

  const browser = await launchBrowser(process.env.CHROMIUM ?? "/usr/bin/chromium", sandbox.home);
  cleanUps.push(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, colorScheme: "dark" });
  await page.goto(monitor.url);
  await page
    .getByRole("article")
    .nth(SCENES.length - 1)
    .waitFor();
  // The totals follow the loops by a moment.
  await page.waitForTimeout(6000);
  if ((await page.locator("body").innerText()).includes(sandbox.dir)) throw new Error("The page shows a scratch path.");
  // For a look at the other views, which no document shows.
  const { MORE_PICTURES: folder } = process.env;
  if (folder)
    await pictureOtherViews(await browser.newPage({ viewport: { width: 1280, height: 800 } }), monitor.url, folder);
  // Flat colours pack a fifth smaller without the row filters that Chromium uses.
  const picture = PNG.sync.read(await page.screenshot());
  writeFileSync(PICTURE, PNG.sync.write(picture, { colorType: 2, filterType: 0, deflateStrategy: 0 }));
  console.log(`Wrote ${PICTURE} (${Math.round(statSync(PICTURE).size / 1000)} kB)`);
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
