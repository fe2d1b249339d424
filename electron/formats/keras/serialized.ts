// Keras writes every Python object as `{class_name, config}`. None is ever built from that.
import { asArray, asObject, asString, isObject, parsePythonJson } from '../../io/json';
import type { JsonObject } from '../../io/json';

export interface Serialized {
  readonly className: string;
  readonly config: JsonObject;
}

/** The text may be quoted once more. */
export function parseConfig(text: string, subject: string): JsonObject {
  const json = parsePythonJson(text, subject);
  return typeof json === 'string' ? parseConfig(json, subject) : asObject(json);
}

export function serialized(json: unknown): Serialized {
  const { class_name: className, config } = asObject(json);
  return { className: asString(className), config: asObject(config) };
}

/** A tuple as a list, and anything else as it is. */
export function untupled(json: unknown): unknown {
  if (!isObject(json) || json.class_name !== '__tuple__') return json;
  return asArray(json.items ?? asObject(json.config).value);
}

/** The name of a layer's type or policy, such as `mixed_float16` or `int8_from_float32`. */
export function policyOf({ dtype }: JsonObject): string {
  if (!isObject(dtype)) return asString(dtype);
  const { name, mode, source_name: source } = serialized(dtype).config;
  return asString(name) || (mode ? `${asString(mode)}_from_${asString(source)}` : '');
}

/** `int8` and so on, for a quantized layer. */
export function quantizationOf(config: JsonObject): string | undefined {
  return /^(.+)_from_/.exec(policyOf(config))?.[1];
}

/** Whether a class or a function is not one of Keras's own. */
export function isCustom(json: JsonObject): boolean {
  const { module, registered_name: registered, class_name: className } = json;
  if (asString(className).includes('>') || asString(registered).includes('>')) return true;
  if (typeof module === 'string') return !/^(keras|tf_keras|tensorflow)(\.|$)/.test(module);
  // Legacy files name no modules at all.
  return module === null && typeof registered === 'string';
}
