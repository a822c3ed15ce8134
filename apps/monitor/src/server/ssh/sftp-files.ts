import type { FileEntryWithStats, SFTPWrapper } from "ssh2";
import type { Files } from "../follow/link.ts";

/** SFTP's status codes, by the names that Node gives the same faults. */
const ERRNO: Record<number, string> = { 2: "ENOENT", 3: "EACCES" };

/** SFTP starts in the home folder, and knows no "~". */
export const fromHome = (path: string): string => path.replace(/^~(?=\/|$)/, ".");

export function sftpFiles(sftp: SFTPWrapper, ended: AbortSignal): Files {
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
          modifiedMs: attrs.mtime * 1000,
        }));
    },
    async open(path) {
      const handle = await call<Buffer>((done) => sftp.open(fromHome(path), "r", done));
      return {
        read: (buffer, length, position) => call((done) => sftp.read(handle, buffer, 0, length, position, done)),
        close() {
          if (!ended.aborted) sftp.close(handle, () => {});
        },
      };
    },
  };
}
