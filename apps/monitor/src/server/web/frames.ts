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

const lengthOf = (parts: readonly Buffer[]): number => parts.reduce((sum, part) => sum + part.length, 0);

/** Messages back to back, each made of its parts. */
export function frameEach(messages: readonly (readonly Buffer[])[]): Buffer {
  const lengths = messages.map(lengthOf);
  const frames = Buffer.allocUnsafe(lengths.reduce((sum, length) => sum + headerSize(length) + length, 0));
  let offset = 0;
  for (const [index, parts] of messages.entries()) {
    offset = writeHeader(frames, offset, lengths[index] ?? 0);
    for (const part of parts) {
      frames.set(part, offset);
      offset += part.length;
    }
  }
  return frames;
}

/** One message out of all `parts`, without copying them. */
export function frameParts(parts: readonly Buffer[]): Buffer[] {
  const length = lengthOf(parts);
  const header = Buffer.alloc(headerSize(length));
  writeHeader(header, 0, length);
  return [header, ...parts];
}
