const KEPT_LENGTH = 64 * 1024;

/** The end of a text that arrives in pieces. */
export class TextTail {
  private text = "";

  append(piece: string): void {
    this.text += piece;
    // Cutting copies the text, so it waits until there is as much to drop as to keep.
    if (this.text.length > 2 * KEPT_LENGTH) this.text = this.read();
  }

  replace(text: string): void {
    this.text = "";
    this.append(text);
  }

  read(): string {
    if (this.text.length <= KEPT_LENGTH) return this.text;
    return this.text.slice(-KEPT_LENGTH).replace(/^[\udc00-\udfff]/, "");
  }
}
