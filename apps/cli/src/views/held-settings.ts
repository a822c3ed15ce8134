import { listSome } from "@ralph/core/system/text";

export const heldNotice = (files: readonly string[]): string =>
  `${listSome(files)} changed during a run, and runs read it as it was before. See the edit with ralph config --held, and use it with: ralph config --accept`;
