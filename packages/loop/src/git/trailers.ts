import { describeFlag } from "@ralph/core/state/flag-text";
import { isVerified, type Proof } from "@ralph/core/state/proof";
import { oneLine } from "@ralph/core/system/text";

/** Checkers of commit messages, such as commitlint, refuse longer lines. */
const LONGEST_TRAILER = 100;

export const flagTrailers = ({ flags }: Pick<Proof, "flags">): string[] =>
  flags.map((flag) => oneLine(`Ralph-Flag: ${flag.kind} ${describeFlag(flag)}`, LONGEST_TRAILER));

export const proofTrailers = (proof: Proof): string[] => [
  `Ralph-Proof: ${proof.level}`,
  ...flagTrailers(proof),
  `Ralph-Verified: ${isVerified(proof)}`,
];
