import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { unlessMissing } from "@ralph/core/system/errno";
import { statsOf } from "@ralph/core/system/files";

const DEFAULT_FOLDER = "/tmp/ralph";
const ROTATE_BYTES = 32 * 2 ** 20;
const FOLDER_BYTES = 256 * 2 ** 20;
const KEEP_MS = 7 * 86_400_000;
/** A running loop writes at least once a minute. */
const LIVE_MS = 3 * 60_000;
const LEAVE_FREE_BYTES = 64 * 2 ** 20;
const FLUSH_LENGTH = 256 * 1024;
const OWN_NAME = /^\d{8}-\d{6}-\w+-[0-9a-f]{8}(?:\.worker-\d+)?\.jsonl(?:\.1)?$/;

/** Makes the folder, or finds it. It must be a real folder, of this user's or shared safely as /tmp is. */
export function openStreamFolder(env: NodeJS.ProcessEnv): string {
  const uid = process.getuid?.();
  const candidates = env.RALPH_STREAM_DIR ? [env.RALPH_STREAM_DIR] : [DEFAULT_FOLDER, `${DEFAULT_FOLDER}-${uid}`];
  for (const folder of candidates) {
    if (!statsOf(folder)) fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    const entry = fs.lstatSync(folder);
    // The user's own link is followed only where they named it.
    const target = entry.isSymbolicLink() && entry.uid === uid && env.RALPH_STREAM_DIR ? fs.statSync(folder) : entry;
    const sharedSafely = target.uid === 0 && (target.mode & 0o1002) === 0o1002;
    if (target.isDirectory() && (target.uid === uid || sharedSafely)) return folder;
  }
  throw new Error(`${candidates.join(" and ")} must be a folder of your own, not a link or another user's`);
}

/** Deletes this user's old stream files, oldest first, until the rest are recent and fit. */
function prune(folder: string): void {
  const files = fs
    .readdirSync(folder)
    .filter((name) => OWN_NAME.test(name))
    .flatMap(
      (name) => unlessMissing(() => ({ path: join(folder, name), stats: fs.lstatSync(join(folder, name)) })) ?? [],
    )
    .filter(({ stats }) => stats.isFile() && stats.uid === process.getuid?.())
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  let total = 0;
  for (const { path, stats } of files) {
    total += stats.size;
    const age = Date.now() - stats.mtimeMs;
    if (age > KEEP_MS || (total > FOLDER_BYTES && (age > LIVE_MS || path.endsWith(".1"))))
      fs.rmSync(path, { force: true });
  }
}

/** A name that no other run has, without its extension. */
export function newStreamName(mode: string): string {
  // Local time, as the `date` in a loop.sh gives it.
  const local = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString();
  const stamp = local.slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  return `${stamp}-${mode}-${randomBytes(4).toString("hex")}`;
}

/** One loop's file for the monitor: private, never an existing one, and bounded in size. */
export class StreamFile {
  readonly #folder: string;
  readonly #path: string;
  readonly #preamble: () => string[];
  #descriptor: number;
  #bytes = 0;
  #pending = "";

  /** `preamble` gives the lines that a file starts with when it is begun again. */
  constructor(folder: string, name: string, preamble: () => string[]) {
    this.#folder = folder;
    this.#path = join(folder, `${name}.jsonl`);
    this.#preamble = preamble;
    this.#descriptor = this.#create();
  }

  append(line: string): void {
    this.#pending += `${line}\n`;
    if (this.#pending.length > FLUSH_LENGTH) this.flush();
  }

  flush(): void {
    if (!this.#pending) return;
    const bytes = Buffer.from(this.#pending);
    this.#pending = "";
    fs.writeFileSync(this.#descriptor, bytes);
    this.#bytes += bytes.length;
    if (this.#bytes > ROTATE_BYTES) {
      fs.renameSync(this.#path, `${this.#path}.1`);
      this.#beginAgain();
    }
  }

  /** A cleaner of /tmp may have deleted the file during a long run. */
  reopenIfDeleted(): void {
    if (fs.fstatSync(this.#descriptor).nlink === 0) this.#beginAgain();
  }

  close(): void {
    fs.closeSync(this.#descriptor);
  }

  #beginAgain(): void {
    const next = this.#create();
    fs.closeSync(this.#descriptor);
    this.#descriptor = next;
    this.#bytes = 0;
    fs.writeFileSync(next, [...this.#preamble(), ""].join("\n"));
  }

  #create(): number {
    prune(this.#folder);
    const { bavail, bsize } = fs.statfsSync(this.#folder);
    if (bavail * bsize < LEAVE_FREE_BYTES) throw new Error(`${this.#folder} is nearly full`);
    // "x" refuses anything that is there already, a link included.
    return fs.openSync(this.#path, "ax", 0o600);
  }
}
