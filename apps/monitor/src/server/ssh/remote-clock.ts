import type { Client } from "ssh2";
import { CLOCK_TOLERANCE_MS } from "../../lib/protocol.ts";

const PATIENCE_MS = 3000;

/** How far the VM's clock is behind ours. 0 where that is slight, or where the key may run nothing. */
export function askClockOffset(client: Client): Promise<number> {
  return new Promise((resolve) => {
    setTimeout(resolve, PATIENCE_MS, 0).unref();
    client.exec("date +%s", (error, channel) => {
      if (error) return resolve(0);
      let printed = "";
      channel.on("data", (chunk: Buffer) => {
        printed = (printed + chunk).slice(-200);
        const seconds = printed.match(/^(\d{1,11})\r?\n/m)?.[1];
        const offsetMs = Date.now() - Number(seconds) * 1000;
        if (seconds) resolve(Math.abs(offsetMs) > CLOCK_TOLERANCE_MS ? offsetMs : 0);
      });
      channel.on("error", () => resolve(0)).on("close", () => resolve(0));
      channel.stderr.resume();
      // A forced SFTP server waits for its input to end.
      channel.end();
    });
  });
}
