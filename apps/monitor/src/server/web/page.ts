import { existsSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

/** Beside the bundled command, or where Vite leaves it in a checkout. */
const PAGE_FOLDERS = ["./page/", "../../../build/"];

/** Serves the built page; null where there is none. */
export function createPageHandler(): ((request: IncomingMessage, response: ServerResponse) => void) | null {
  const folder = PAGE_FOLDERS.map((path) => fileURLToPath(new URL(path, import.meta.url))).find((path) =>
    existsSync(`${path}index.html`),
  );
  if (!folder) return null;
  return sirv(folder, {
    single: true,
    etag: true,
    // Looks at the disk for each request: a rebuild under a running monitor changes the files.
    dev: true,
    setHeaders: (response, path) =>
      response.setHeader("Cache-Control", path.includes("/immutable/") ? "max-age=31536000, immutable" : "no-cache"),
  });
}
