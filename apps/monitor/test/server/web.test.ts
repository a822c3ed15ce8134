import { once } from "node:events";
import * as fs from "node:fs";
import { get, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { calls, numbered, returns, says, saysEach } from "@ralph/testkit/log-lines";
import { until } from "@ralph/testkit/project";
import { describe, expect, test } from "vitest";
import { WebSocket } from "ws";
import { refusalOf } from "../../src/server/web/guard.ts";
import { useLocalFolder, useMonitor, writeConfig } from "./harness.ts";

async function useFeed() {
  const { log, start } = useLocalFolder();
  const monitor = await start();
  const witness = await monitor.browser();
  const write = async (text: string, last: string) => {
    fs.appendFileSync(log, text + says(last));
    await witness.hears(last);
  };
  return { log, monitor, witness, write };
}

describe("a browser", () => {
  test("gets the last 100 events, and then each new one", async () => {
    const { monitor, write, witness } = await useFeed();
    await write(saysEach(numbered(0, 699)), "n699");

    const browser = await monitor.browser();
    await write("", "n700");
    await browser.hears("n700");

    expect(browser.snapshot).toMatchObject({ resumed: false, gaps: [], seq: 700 });
    expect(browser.texts()).toEqual(numbered(600, 701));
    const { loopId, events } = await (await fetch(`${monitor.url}/api/loops/vm%3Aa.jsonl/events`)).json();
    expect([loopId, events]).toEqual(["vm:a.jsonl", browser.events.slice(1)]);
    expect(witness.messages.find((message) => "loopId" in message)?.type).toBe("loop_status");
  });

  test("resumes without holes or repeats, also where a call was paired meanwhile", async () => {
    const { monitor, write, witness } = await useFeed();
    await write(calls("t", "Bash", { command: "make" }), "before");
    const cursor = witness.cursor();
    await write(returns("t", "built") + saysEach(numbered(0, 300)), "n300");

    const browser = await monitor.browser(cursor);

    expect(browser.snapshot).toMatchObject({ resumed: true, gaps: [] });
    expect(browser.texts()).toEqual(numbered(0, 301));
    expect(browser.events[0]).toMatchObject({ type: "tool_paired", id: witness.events[0]?.id, order: 1 });
  });

  test("is told of a gap exactly when the ring has lost an event that it missed", async () => {
    const { monitor, write, witness } = await useFeed();
    await write("", "before");
    const cursor = witness.cursor();
    await write(saysEach(numbered(0, 499)), "n499");
    expect((await monitor.browser(cursor)).snapshot.gaps).toEqual([]);

    await write("", "n500");
    const browser = await monitor.browser(cursor);

    expect(browser.snapshot).toMatchObject({ resumed: true, gaps: ["vm"] });
    expect(browser.texts()).toEqual(numbered(1, 501));
    for (const query of ["?epoch=another&after=3", cursor.replace(/\d+$/, "9999"), cursor.replace(/\d+$/, "-1")]) {
      expect((await monitor.browser(query)).snapshot.resumed).toBe(false);
    }
  });

  test("that stalls is dropped, while the others get every line", async () => {
    const { monitor, write, witness } = await useFeed();
    const stalled = await monitor.browser();
    const dropped = async () => (await (await fetch(`${monitor.url}/metrics`)).text()).includes("dropped_total 1");
    stalled.socket.pause();

    const texts: string[] = [];
    for (let round = 0; round < 100 && !(await dropped()); round++) {
      const batch = numbered(0, 1000, `${round}/`);
      texts.push(...batch, `end ${round}`);
      await write(batch.map((text) => says(`${"\n".repeat(1500)}${text}`)).join(""), `end ${round}`);
    }
    stalled.socket.resume();
    await until(() => stalled.socket.readyState === WebSocket.CLOSED);

    expect(witness.texts()).toEqual(texts);
    expect(stalled.texts()).toEqual(texts.slice(0, stalled.texts().length));
    expect((await monitor.browser(stalled.cursor())).snapshot).toMatchObject({ resumed: true, gaps: ["vm"] });
  });

  test("that sends too much is closed, and harms nobody", async () => {
    const { monitor, write } = await useFeed();
    const { socket } = await monitor.browser();
    socket.send("x".repeat(5000));
    await once(socket, "close");
    await write("", "still serving");
  });

  test("hears from an idle monitor", async () => {
    const { witness } = await useFeed();
    await until(() => witness.messages.filter((message) => message.type === "totals").length >= 2);
  });
});

describe("requests", () => {
  async function statusOf(url: string, headers: Record<string, string>) {
    const [response] = (await once(get(url, { headers }), "response")) as [IncomingMessage];
    response.resume();
    const socket = new WebSocket(url.replace(/^http(.*)\/api.*/, "ws$1/ws"), { headers });
    const opened = await once(socket, "open").then(
      () => true,
      () => false,
    );
    socket.terminate();
    return [response.statusCode, opened];
  }

  test("from a foreign origin or for a foreign host are refused", async () => {
    const { sandbox, entry } = useLocalFolder();
    const configFile = writeConfig(sandbox, [entry], {
      server: { allowedHosts: ["Ralph.example"] },
      frontend: { port: 5173 },
    });
    const { url } = await useMonitor(sandbox, [], { configFile });
    const ask = (headers: Record<string, string>) => statusOf(`${url}/api/status`, headers);

    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    for (const headers of [
      {},
      { origin: url },
      { host: "localhost:9", origin: "http://localhost:9" },
      { host: "ralph.example", origin: "https://ralph.example" },
      { origin: "http://localhost:5173" },
    ]) {
      expect(await ask(headers), JSON.stringify(headers)).toEqual([200, true]);
    }
    for (const headers of [
      { origin: "https://other.example" },
      { origin: "null" },
      { origin: "http://127.0.0.1:9" },
      { "sec-websocket-origin": "https://other.example" },
      { host: "other.example" },
      { host: "localhost.other.example", origin: "http://localhost.other.example" },
      { host: "other.example@localhost" },
    ]) {
      expect(await ask(headers), JSON.stringify(headers)).toEqual([403, false]);
    }
  });

  test("that offer HTTP/2, as Java's client and curl --http2 do, are answered like any other", async () => {
    const { monitor } = await useFeed();
    const ask = async (path: string, more = {}) => {
      const headers = { connection: "Upgrade, HTTP2-Settings", upgrade: "h2c", "http2-settings": "", ...more };
      const [response] = await once(get(monitor.url + path, { headers }), "response");
      return [response.statusCode, await text(response)];
    };

    expect(await ask("/api/status")).toEqual([200, expect.stringContaining('"vm"')]);
    expect(await ask("/")).toEqual([200, await (await fetch(monitor.url)).text()]);
    expect(await ask("/api/status", { host: "other.example" })).toEqual([403, expect.stringContaining("allowedHosts")]);
  });

  test("to a monitor that is open to the network must still name it", () => {
    const settings = { host: "monitor.example", allowedHosts: [], frontendPort: undefined };
    expect(refusalOf({ host: "monitor.example:4020", origin: "http://monitor.example:4020" }, settings)).toBeNull();
    expect(refusalOf({ host: "other.example:4020" }, settings)).toContain("allowedHosts");
    expect(refusalOf({}, settings)).not.toBeNull();
  });

  test("change nothing, and reach no file outside the page", async () => {
    const { monitor, write, log } = await useFeed();
    await write("", "kept");

    for (const method of ["DELETE", "POST", "PUT"]) {
      expect((await fetch(`${monitor.url}/api/loops/vm:a.jsonl`, { method })).status).toBe(405);
    }
    expect(fs.existsSync(log)).toBe(true);
    expect((await fetch(`${monitor.url}/api/loops/%E0%A4%A/events`)).status).toBe(404);
    for (const path of ["/..%2fpackage.json", "/%2e%2e%2fpackage.json", "/%00"]) {
      expect(await (await fetch(monitor.url + path)).text()).not.toContain('"dependencies"');
    }
  });
});
