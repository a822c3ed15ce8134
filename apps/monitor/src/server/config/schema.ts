import * as z from "zod/mini";

const described = <Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema =>
  schema.check(z.describe(description));
const optional = <Schema extends z.ZodMiniType>(schema: Schema, description: string): z.ZodMiniOptional<Schema> =>
  described(z.optional(schema), description);

const text = z.string("must be text").check(z.minLength(1, "must not be empty"));
const flag = z.boolean("must be true or false");
const port = (least: number): z.ZodMiniNumber => {
  const error = `must be a port number, from ${least} to 65535`;
  return z.int(error).check(z.gte(least, error), z.lte(65535, error));
};

export const vmSchema = z.strictObject(
  {
    name: described(text, "Its name on the page."),
    host: optional(text, "An address, a host name or an alias from ~/.ssh/config."),
    port: optional(port(1), "The SSH port. Default: as in ~/.ssh/config, or 22."),
    user: optional(text, "Who to log in as. Default: as in ~/.ssh/config, or you."),
    key: optional(text, "A private key file. Default: ssh-agent and the keys that ssh would try."),
    password: optional(text, "A password. It also answers keyboard-interactive prompts."),
    proxyJump: optional(text, "Hosts to go through, as for ssh -J."),
    hostKeys: optional(
      z.enum(["strict", "accept-new"], 'must be "strict" or "accept-new"'),
      "accept-new records an unknown host key instead of refusing it. A changed key is always refused.",
    ),
    local: optional(flag, "Read this machine's files, without SSH."),
    watchDir: optional(text, "The folder of *.jsonl logs, with its subfolders. Default: /tmp/ralph."),
    maxAgeMs: optional(
      z.int("must be a whole number of milliseconds").check(z.gte(0, "must be 0 or more")),
      "Logs that have been silent for longer are skipped. Default: a day. 0 keeps all.",
    ),
  },
  'must be a VM\'s settings, starting with "- name: ..."',
);

export const serverSchema = z.strictObject(
  {
    port: optional(port(0), "The page's port. Default: 4020."),
    host: optional(text, "The address to listen on. Default: 127.0.0.1."),
    allowedHosts: optional(
      z.array(text, "must be a list of host names"),
      "Further names by which browsers reach the monitor, such as a reverse proxy's.",
    ),
  },
  'must hold settings, such as "port: 4020"',
);

export const frontendSchema = z.strictObject(
  { port: optional(port(1), "The port of the page's development server, which may then use the WebSocket.") },
  'must hold settings, such as "port: 5173"',
);

/** ralph-monitor.yaml. */
export const monitorConfigSchema = z.strictObject(
  {
    server: z.optional(serverSchema),
    frontend: z.optional(frontendSchema),
    vms: optional(z.array(vmSchema, 'must be a list, with "- " before each VM'), "Default: this machine alone."),
  },
  'must hold "server:" or "vms:"',
);

export type MonitorConfig = z.infer<typeof monitorConfigSchema>;

export type VmEntry = z.infer<typeof vmSchema>;
