import type { FileEntryWithStats, SFTPWrapper } from "ssh2";
import type { Files } from "../follow/link.ts";

/** SFTP's status codes, by the names that Node gives the same faults. */
const ERRNO: Record<number, string> = { 2: "ENOENT", 3: "EACCES" };

/** A server may cut a read short, to no less than this. Older OpenSSH gives 64 KB at most. */
const SURE_READ_BYTES = 32 * 1024;

/** SFTP starts in the home folder, and knows no "~". */
export const fromHome = (path: string): string => path.replace(/^~(?=\/|$)/, ".");

export function sftpFiles(sftp: SFTPWrapper, ended: AbortSignal, clockOffsetMs: number): Files {
  // ssh2 never answers a call that is made after the connection has closed.
  const waiting = new Set<(error: unknown) => void>();
  ended.addEventListener("abort", () => {
    for (const reject of waiting) reject(ended.reason);
  });

  function call<T>(start: (done: (error: Error | null | undefined, value: T) => void) => void): Promise<T> {
    return new Promise((resolve, reject) => {
      ended.throwIfAborted();
      waiting.add(reject);
      start((error, value) => {
        waiting.delete(reject);
        if (error) reject(Object.assign(error, { code: ERRNO[(error as { code?: number }).code ?? 0] }));
        else resolve(value);
      });
    });
  }

  return {
    async list(folder) {
      const entries = await call<FileEntryWithStats[]>((done) => sftp.readdir(fromHome(folder), done));
      return entries
        .filter(({ attrs }) => attrs.isFile() || attrs.isDirectory())
        .map(({ filename, attrs }) => ({
          name: filename,
          isFolder: attrs.isDirectory(),
          size: attrs.size,
          modifiedMs: attrs.mtime * 1000 + clockOffsetMs,
        }));
    },
    async open(path) {
      const handle = await call<Buffer>((done) => sftp.open(fromHome(path), "r", done));
      return {
        async read(buffer, length, position) {
          for (let filled = 0; ; ) {
            const size = await call<number>((done) =>
              sftp.read(handle, buffer, filled, length - filled, position + filled, done),
            );
            filled += size;
            if (filled === length || size < SURE_READ_BYTES) return filled;
          }
        },
        close() {
          if (!ended.aborted) sftp.close(handle, () => {});
        },
      };
    },
  };
}
