import { ApplicationFailure, Context } from "@temporalio/activity";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { ACTIVITY, type Settings, TASK_QUEUE } from "./settings.ts";

/** A stop reaches a worker in the reply to a heartbeat. */
const HEARTBEAT_MS = 2000;

export interface Assignment {
  job: unknown;
  /** Aborted where the job is cancelled, or has gone to another worker. */
  signal: AbortSignal;
  /** The last note of an earlier try. */
  earlierNote: unknown;
  /** From now on, sends what `note` gives with each heartbeat. */
  keepTelling(note: () => unknown): void;
}

/** The job goes back to the queue for `retryMs`, and then to any worker. */
export interface Refusal {
  refusal: { message: string };
  retryMs: number;
}

interface ServeOptions {
  settings: Settings;
  identity: string;
  slots: number;
  /** Once it is aborted, no more jobs are taken. Those in hand go on. */
  signal: AbortSignal;
  work(assignment: Assignment): Promise<{ result: unknown } | Refusal>;
}

// Ralph handles signals, and says what people need to know.
Runtime.install({
  shutdownSignals: [],
  logger: new DefaultLogger("ERROR", () => {}),
  telemetryOptions: { logging: { filter: { core: "ERROR", other: "ERROR" }, forward: {} } },
});

/** Takes jobs until `signal` is aborted, and returns once those in hand have ended. */
export async function serve({ settings, identity, slots, signal, work }: ServeOptions): Promise<void> {
  async function activity(job: unknown): Promise<unknown> {
    const context = Context.current();
    let timer: NodeJS.Timeout | undefined;
    const keepTelling = (note: () => unknown): void => {
      context.heartbeat(note());
      timer = setInterval(() => context.heartbeat(note()), HEARTBEAT_MS / 4);
    };
    const assignment = { job, signal: context.cancellationSignal, earlierNote: context.info.heartbeatDetails };
    const outcome = await work({ ...assignment, keepTelling }).finally(() => clearInterval(timer));
    if ("result" in outcome) return outcome.result;
    const { refusal, retryMs } = outcome;
    throw ApplicationFailure.create({ message: refusal.message, details: [refusal], nextRetryDelay: retryMs });
  }

  const connection = await NativeConnection.connect(settings.connection);
  try {
    const worker = await Worker.create({
      ...{ connection, identity, namespace: settings.namespace, taskQueue: TASK_QUEUE },
      activities: { [ACTIVITY]: activity },
      maxConcurrentActivityTaskExecutions: slots,
      maxHeartbeatThrottleInterval: HEARTBEAT_MS,
      // By default, a worker that stops polling cancels the jobs in hand.
      shutdownGraceTime: "20 days",
    });
    const running = worker.run();
    const stop = (): void => void (worker.getState() === "RUNNING" && worker.shutdown());
    signal.addEventListener("abort", stop);
    if (signal.aborted) stop();
    await running;
  } finally {
    await connection.close();
  }
}
