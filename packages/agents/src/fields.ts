// Agents change their output without notice, so each field is read leniently. A schema would cost
// more than parsing the line does.

export type Fields = Readonly<Record<string, unknown>>;

const NO_FIELDS: Fields = {};
const NO_ITEMS: readonly unknown[] = [];

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const asFields = (value: unknown): Fields => (isFields(value) ? value : NO_FIELDS);

export const asList = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : NO_ITEMS);

export const asText = (value: unknown): string => (typeof value === "string" ? value : "");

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

/** An ISO date or epoch milliseconds. */
export const asTime = (value: unknown): number | undefined =>
  asNumber(typeof value === "string" ? Date.parse(value) : value);
