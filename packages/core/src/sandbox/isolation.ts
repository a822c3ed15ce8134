import type { SettledRule } from "./rules.ts";

export interface Confinement {
  rules: SettledRule[];
  /** Paths that may not be made. */
  absent: string[];
  /** Or else the only ports of the machine's loopback that it may reach, if it has no loopback of its own. */
  network: "on" | number[];
  cwd: string;
  /** The path of a file that holds this text. */
  fileWith(text: string): string;
}

/** A system's program for confining another. */
export interface Isolation {
  program: string;
  hasOwnLoopback: boolean;
  installHint: string;
  /** For where it is installed, and cannot start. */
  startHint: string;
  /** What stands between the program and the command. */
  argsFor(confinement: Confinement): string[];
}
