import { DESCRIPTIONS } from "@ralph/core/config/descriptions";
import { configSchema } from "@ralph/core/config/schema";
import { monitorConfigSchema } from "monitor/server/config/schema";
import * as z from "zod/mini";

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** Draft 7 is the newest that both Taplo and the YAML language server know well. */
function convert(schema: z.ZodMiniType): JsonSchema {
  return z.toJSONSchema(schema, {
    target: "draft-7",
    io: "input",
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  }) as JsonSchema;
}

function at(schema: JsonSchema, key: string): JsonSchema {
  return key.split(".").reduce((table, name) => table.properties?.[name] as JsonSchema, schema);
}

/** Unknown keys are allowed, as they are by Ralph: other tools' files have them. */
function ralphToml(): JsonSchema {
  const schema = convert(configSchema);
  for (const [key, description] of Object.entries(DESCRIPTIONS)) at(schema, key).description = description;
  at(schema, "runners").description = "Agents of your own, by name: argv, and the format of their output.";
  // The file's reader takes these two out before the rest is checked.
  Object.assign(at(schema, "loop").properties ?? {}, {
    mode: { type: "string", description: "The [loop.modes.*] table to apply." },
    modes: {
      type: "object",
      description: "Named sets of [loop] keys, chosen with mode or --mode.",
      additionalProperties: { $ref: "#/properties/loop" },
    },
  });
  return schema;
}

/** The content of each file in schemas/. */
export function jsonSchemas(): Record<string, JsonSchema> {
  return {
    "ralph.schema.json": { title: "ralph.toml", ...ralphToml() },
    "ralph-monitor.schema.json": { title: "ralph-monitor.yaml", ...convert(monitorConfigSchema) },
  };
}
