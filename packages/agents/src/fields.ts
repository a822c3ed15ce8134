// Agents change their output without notice, so each field is read leniently. A schema would cost
// more than parsing the line does.

import { type Fields, isFields } from "@ralph/core/system/fields";

export { type Fields, isFields };

const NO_FIELDS: Fields = {};
const NO_ITEMS: readonly unknown[] = [];

export const asFields = (value: unknown): Fields => (isFields(value) ? value : NO_FIELDS);

export const asList = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : NO_ITEMS);

export const asText = (value: unknown): string => (typeof value === "string" ? value : "");

/** A tool's output, where it is a list of content blocks. */
export const textOfBlocks = (value: unknown): string =>
  asList(value)
    .map((block) => asText(asFields(block).text))
    .join("\n");

export const asNumber = (value: unknown): number | undefined =>
  typeof value === "number" && Number.isFinite(value) ? value : undefined;

/** A cost or a count. A negative one would lower a run's total, so it is not believed. */
export function asAmount(value: unknown): number | null {
  const amount = asNumber(value);
  return amount !== undefined && amount >= 0 ? amount : null;
}

/** Null, for unknown, only where every amount is. */
export function sumKnown(...amounts: unknown[]): number | null {
  let sum: number | null = null;
  for (const value of amounts) {
    const amount = asAmount(value);
    if (amount !== null) sum = (sum ?? 0) + amount;
  }
  return sum;
}

const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:[0-5]\d\.\d{3}Z$/;
const MINUTE_LENGTH = "2026-01-01T00:00:".length;
let lastMinute = { text: "", ms: 0 };

/** An ISO date or epoch milliseconds. */
export function asTime(value: unknown): number | undefined {
  if (typeof value !== "string") return asNumber(value);
  if (!ISO_TIME.test(value)) return asNumber(Date.parse(value));
  // Date.parse costs half as much as parsing a short line does, and neighbours share their minute.
  const text = value.slice(0, MINUTE_LENGTH);
  if (text !== lastMinute.text) lastMinute = { text, ms: Date.parse(`${text}00Z`) };
  const digit = (offset: number): number => value.charCodeAt(MINUTE_LENGTH + offset) - 48;
  return asNumber(lastMinute.ms + digit(0) * 10_000 + digit(1) * 1000 + digit(3) * 100 + digit(4) * 10 + digit(5));
}
