import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { hasCode, messageOf } from "@ralph/core/system/errno";
import { oneLine, shellQuote } from "@ralph/core/system/text";
import type * as FleetPackage from "@ralph/fleet";
import { Unavailable } from "@ralph/forge/errors";
import type { Environment } from "../../project.ts";
import type { FleetAccess } from "../request.ts";

export interface Temporal {
  library: typeof FleetPackage;
  settings: FleetPackage.Settings;
  /** Its calls throw `Unavailable` while the server is away. */
  dispatcher: FleetPackage.Dispatcher;
}

const SERVER_HINTS: Record<string, string> = {
  not_found: "Set TEMPORAL_NAMESPACE to a namespace that the server has.",
  denied: "Check TEMPORAL_API_KEY, or the certificate in TEMPORAL_TLS_CLIENT_CERT_PATH.",
  unsupported: "It must be Temporal 1.31 or later, with activity.enableStandalone set in its dynamic config.",
};

/** The package comes with Ralph, but without the SDK that it depends on. */
function loadLibrary(script: string, version: string): typeof FleetPackage {
  const home = resolve(realpathSync(script), "../../../..");
  const [prefix, source] = [join(home, "apps"), join(home, "packages/fleet")].map(shellQuote);
  const hint = `Install it with: npm install --prefix ${prefix} --no-save --install-links --ignore-scripts ${source}`;
  let library: typeof FleetPackage;
  try {
    library = createRequire(realpathSync(script))("@ralph/fleet");
  } catch (error) {
    if (!hasCode(error, "MODULE_NOT_FOUND", "ERR_MODULE_NOT_FOUND")) throw error;
    throw new RalphError("--fleet needs the package @ralph/fleet, which is large and so is installed apart.", { hint });
  }
  if (library.version === version) return library;
  throw new RalphError(`The installed @ralph/fleet is for Ralph ${library.version}, and this is ${version}.`, { hint });
}

/** Refuses a server that is not there or will not do. Takes the server's keys out of `env`. */
export async function openTemporal(
  { address, version }: FleetAccess,
  { env, ralphArgv }: Pick<Environment, "env" | "ralphArgv">,
): Promise<Temporal> {
  if (!/^(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?$/i.test(address))
    throw new RalphError(`"${oneLine(address, 80)}" is no address of a Temporal server.`, {
      hint: "Give a host and a port: --fleet localhost:7233",
    });
  const library = loadLibrary(ralphArgv.at(-1) ?? "", version);
  const settings = readSettings(() => library.takeSettings(address, env));
  const plain = readSettings(() => library.connect(settings));

  function explain(error: Error & { trouble: string }): never {
    const hint = SERVER_HINTS[error.trouble];
    const why = oneLine(error.message, 200);
    if (hint) throw new RalphError(`The Temporal server at ${address} refused: ${why}`, { hint });
    throw new Unavailable(`The Temporal server at ${address} does not answer: ${why}`);
  }
  const dispatcher: FleetPackage.Dispatcher = {
    workers: () => plain.workers().catch(explain),
    submit: (...args) => plain.submit(...args).catch(explain),
    look: (id) => plain.look(id).catch(explain),
    cancel: (id) => plain.cancel(id).catch(explain),
    close: plain.close,
  };
  try {
    await dispatcher.workers();
    await dispatcher.look("is-this-supported");
  } catch (error) {
    await dispatcher.close();
    if (!(error instanceof Unavailable)) throw error;
    const hint = "Start one with: temporal server start-dev. If one runs there, check the address and TEMPORAL_TLS.";
    throw new RalphError(error.message, { hint });
  }
  return { library, settings, dispatcher };
}

function readSettings<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    const hint = "Check the TEMPORAL_* variables and Temporal's temporal.toml.";
    throw new RalphError(`Temporal's settings cannot be used: ${oneLine(messageOf(error))}`, { hint });
  }
}
