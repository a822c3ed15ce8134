import { loadClientConnectConfig } from "@temporalio/envconfig";

export const TASK_QUEUE = "ralph";
export const ACTIVITY = "iteration";

export interface Settings {
  address: string;
  namespace: string;
  connection: ReturnType<typeof loadClientConnectConfig>["connectionOptions"];
}

const SECRET_VARIABLE = /^TEMPORAL_(?:API_KEY$|CODEC_AUTH$|TLS_CLIENT_|GRPC_META_)/;

/** Reads Temporal's own variables and `temporal.toml`, and takes the secrets out of `env`, which agents inherit. */
export function takeSettings(address: string, env: NodeJS.ProcessEnv): Settings {
  const overrideEnvVars = { ...env } as Record<string, string>;
  const { connectionOptions, namespace = "default" } = loadClientConnectConfig({ overrideEnvVars });
  for (const name of Object.keys(env)) if (SECRET_VARIABLE.test(name)) delete env[name];
  return { address, namespace, connection: { ...connectionOptions, address } };
}
