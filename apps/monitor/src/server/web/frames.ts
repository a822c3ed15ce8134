// ws frames a message anew for each socket. Framing a whole batch once lets every browser share the same bytes.

const FINAL_TEXT_FRAME = 0x81;

const headerSize = (length: number): number => (length < 126 ? 2 : length < 65_536 ? 4 : 10);

/** Writes the header of RFC 6455 for a text message of `length` bytes, and gives the offset after it. */
function writeHeader(target: Buffer, offset: number, length: number): number {
  target[offset] = FINAL_TEXT_FRAME;
  if (length < 126) return target.writeUInt8(length, offset + 1);
  target[offset + 1] = length < 65_536 ? 126 : 127;
  return length < 65_536
    ? target.writeUInt16BE(length, offset + 2)
    : target.writeBigUInt64BE(BigInt(length), offset + 2);
}

/** One message for each text, back to back. */
export function frameEach(texts: readonly string[]): Buffer {
  const lengths = texts.map((text) => Buffer.byteLength(text));
  const frames = Buffer.allocUnsafe(lengths.reduce((sum, length) => sum + headerSize(length) + length, 0));
  let offset = 0;
  for (const [index, text] of texts.entries()) {
    offset = writeHeader(frames, offset, lengths[index] ?? 0);
    offset += frames.write(text, offset);
  }
  return frames;
}

/** One message out of all `parts`, without copying them. */
export function frameParts(parts: readonly Buffer[]): Buffer[] {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const header = Buffer.alloc(headerSize(length));
  writeHeader(header, 0, length);
  return [header, ...parts];
}
