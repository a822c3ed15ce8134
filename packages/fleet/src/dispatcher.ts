import { ApplicationFailure, Client, Connection, type ConnectionOptions, isGrpcServiceError } from "@temporalio/client";
import { ACTIVITY, type Settings, TASK_QUEUE } from "./settings.ts";

const CALL_MS = 5000;
/** Temporal needs some limit for one try. The agent's and the gates' own timeouts come long before. */
const LONGEST_TRY = "30 days";

/** Values of Temporal's protocol. */
const [ACTIVITY_QUEUE, ACROSS_PARTITIONS] = [2, 1];

const GRPC_CODES: Record<number, Trouble> = { 5: "not_found", 7: "denied", 12: "unsupported", 16: "denied" };
type Trouble = "not_found" | "denied" | "unsupported" | "away";

export interface JobState {
  isOver: boolean;
  /** The identity of the worker that has it now. */
  worker: string | null;
  /** What a worker has last told of it, in this try or an earlier one. */
  note: unknown;
  /** The details with which a worker has last turned it down. */
  refusal: unknown;
  result: unknown;
}

/** Each call rejects with an error that has a `trouble`. */
export interface Dispatcher {
  /** The identities of those that have asked for a job in the last few minutes. */
  workers(): Promise<string[]>;
  /** May be repeated. A worker that is silent for `lostAfterMs` loses the job to another. */
  submit(id: string, job: object, lostAfterMs: number): Promise<void>;
  /** Null where the server does not know the job. */
  look(id: string): Promise<JobState | null>;
  cancel(id: string): Promise<void>;
  close(): Promise<void>;
}

/** The SDK wraps gRPC's errors in its own. */
function classified(error: unknown): Error & { trouble: Trouble } {
  if (isGrpcServiceError(error))
    return Object.assign(new Error(error.details.replace(/ Resolution note:\s*$/, "")), {
      trouble: GRPC_CODES[error.code] ?? "away",
    });
  const { cause, name, message } = error as Error;
  if (cause) return classified(cause);
  return Object.assign(new Error(message), { trouble: name.includes("NotFound") ? "not_found" : "away" } as const);
}

function unlessUnknown(error: Error & { trouble: Trouble }): null {
  if (error.trouble !== "not_found") throw error;
  return null;
}

/** It connects at its first call. */
export function connect({ namespace, connection: options }: Settings): Dispatcher {
  const connection = Connection.lazy({
    ...(options as ConnectionOptions),
    connectTimeout: CALL_MS,
    // Without the SDK's own retries and gRPC's long pauses, the caller learns at once that the server is gone, or back.
    interceptors: [],
    channelArgs: { "grpc.max_reconnect_backoff_ms": 2000 },
  });
  const { activity, workflowService } = new Client({ connection, namespace });
  const call = <T>(action: () => Promise<T>): Promise<T> =>
    connection.withDeadline(Date.now() + CALL_MS, action).catch((error) => Promise.reject(classified(error)));

  /** One answer is current but covers one partition of the queue. The other covers all, and is some seconds old. */
  async function workers(): Promise<string[]> {
    const queue = { namespace, taskQueue: { name: TASK_QUEUE } };
    const everywhere = { apiMode: ACROSS_PARTITIONS, taskQueueTypes: [ACTIVITY_QUEUE], reportPollers: true };
    const [{ pollers }, { versionsInfo }] = await Promise.all([
      workflowService.describeTaskQueue({ ...queue, taskQueueType: ACTIVITY_QUEUE }),
      workflowService.describeTaskQueue({ ...queue, ...everywhere }),
    ]);
    const all = [...pollers, ...(versionsInfo[""]?.typesInfo?.[ACTIVITY_QUEUE]?.pollers ?? [])];
    return [...new Set(all.flatMap(({ identity }) => identity ?? []))];
  }

  async function submit(id: string, job: object, lostAfterMs: number): Promise<void> {
    await activity.start(ACTIVITY, {
      id,
      taskQueue: TASK_QUEUE,
      args: [job],
      idConflictPolicy: "USE_EXISTING",
      startToCloseTimeout: LONGEST_TRY,
      heartbeatTimeout: lostAfterMs,
      retry: { initialInterval: "500ms", backoffCoefficient: 1 },
    });
  }

  async function look(id: string): Promise<JobState> {
    const details = { includeOutcome: true, includeHeartbeatDetails: true, includeLastFailure: true };
    const job = await activity.getHandle(id).describe(details);
    const failure = await job.getLastFailure();
    return {
      isOver: job.status !== "RUNNING",
      worker:
        job.runState === "STARTED" || job.runState === "CANCEL_REQUESTED" ? (job.lastWorkerIdentity ?? null) : null,
      note: await job.getHeartbeatDetails(),
      refusal: failure instanceof ApplicationFailure ? failure.details?.[0] : undefined,
      result: await job.getResult(),
    };
  }

  return {
    workers: () => call(workers),
    submit: (...args) => call(() => submit(...args)),
    look: (id) => call(() => look(id)).catch(unlessUnknown),
    cancel: async (id) => void (await call(() => activity.getHandle(id).cancel("stopped")).catch(unlessUnknown)),
    close: () => connection.close(),
  };
}
