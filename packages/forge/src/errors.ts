import { RalphError } from "@ralph/core/errors";

/** An outage or a rate limit: the same call may work later. */
export class Unavailable extends RalphError {
  /** When a rate limit lifts. Null for an outage. */
  readonly untilMs: number | null;

  constructor(message: string, untilMs: number | null = null) {
    super(message, { hint: "Check the network and the server, then run the command again." });
    this.untilMs = untilMs;
  }
}

/** The forge understood the call, and said no. */
export class Refused extends RalphError {
  readonly status: number;
  /** In the forge's own words. */
  readonly reason: string;

  constructor(call: string, status: number, reason: string, hint: string) {
    super(`The forge refused ${call}: ${reason} (HTTP ${status}).`, { hint });
    this.status = status;
    this.reason = reason;
  }
}

/** For `catch`: gives `fallback` in place of a refusal with one of these statuses. */
export function orIfRefused<T>(fallback: T, ...statuses: number[]): (error: unknown) => T {
  return (error) => {
    if (error instanceof Refused && statuses.includes(error.status)) return fallback;
    throw error;
  };
}
