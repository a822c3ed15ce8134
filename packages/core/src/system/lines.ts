export interface LineSplitter {
  push(chunk: Buffer): void;
  /** Hands over a last line that had no line end. */
  end(): void;
}

const NEWLINE = 0x0a;

/**
 * Splits bytes on "\n" alone and then decodes, because a character can span two chunks and agents
 * print U+2028 raw. A line past `maxBytes` is cut there and flagged, so memory stays bounded.
 */
export function createLineSplitter(
  maxBytes: number,
  onLine: (line: string, cut: boolean, offset: number) => void,
): LineSplitter {
  let pending: Buffer[] = [];
  let seenBytes = 0;
  let pushedBytes = 0;
  /** Where the line being put together starts, among all the bytes that were pushed. */
  let offset = 0;

  function keep(part: Buffer): void {
    if (seenBytes < maxBytes) pending.push(part.subarray(0, maxBytes - seenBytes));
    seenBytes += part.length;
  }

  function flush(): void {
    const line = Buffer.concat(pending).toString();
    const cut = seenBytes > maxBytes;
    pending = [];
    seenBytes = 0;
    onLine(line, cut, offset);
  }

  return {
    push(chunk) {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
        if (seenBytes === 0 && end - start <= maxBytes) {
          onLine(chunk.toString("utf8", start, end), false, offset);
        } else {
          keep(chunk.subarray(start, end));
          flush();
        }
        start = end + 1;
        offset = pushedBytes + start;
      }
      pushedBytes += chunk.length;
      if (start < chunk.length) keep(chunk.subarray(start));
    },
    end() {
      if (seenBytes > 0) flush();
      offset = pushedBytes;
    },
  };
}
