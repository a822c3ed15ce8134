import { asFields, asList, asText, type Fields } from "../fields.ts";

export interface OfferedModels {
  /** The setting that chooses one. Null for the older way, `session/set_model`. */
  configId: string | null;
  current: string;
  choices: { id: string; name: string }[];
}

/** From the answer to `session/new`. Null where the agent offers no choice. */
export function offeredModels({ configOptions, models }: Fields): OfferedModels | null {
  const settings = asList(configOptions).map(asFields);
  const setting = settings.find(({ id }) => id === "model") ?? settings.find(({ category }) => category === "model");
  const choice = (id: unknown, name: unknown): OfferedModels["choices"][number] => ({
    id: asText(id),
    name: asText(name),
  });
  if (setting) {
    // They may come in groups.
    const options = asList(setting.options).flatMap((option) => asFields(option).options ?? option);
    const choices = options.map(asFields).map(({ value, name }) => choice(value, name));
    return { configId: asText(setting.id), current: asText(setting.currentValue), choices };
  }
  if (!models) return null;
  const { currentModelId, availableModels } = asFields(models);
  const choices = asList(availableModels)
    .map(asFields)
    .map(({ modelId, name }) => choice(modelId, name));
  return { configId: null, current: asText(currentModelId), choices };
}
