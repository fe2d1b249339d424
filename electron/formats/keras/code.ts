// Finds what in a config would run code if Keras loaded it. Here, all of it is only text.
import { asString, isObject, type JsonObject } from '../../io/json';
import type { Operation } from '../../model/model';
import type { Violation } from '../../model/validation';
import { isCustom, serialized } from './serialized';

const FOREIGN_CODE = new Map([
  ['__lambda__', 'A setting holds Python bytecode, which Keras would run'],
  ['TorchModuleWrapper', 'A TorchModuleWrapper holds a pickle, and loading that can run any code'],
  ['TFSMLayer', 'A TFSMLayer makes Keras load and run a SavedModel from a path'],
]);

/** TensorFlow's functions that reach beyond their tensors. */
const WITH_EFFECTS =
  /(^|\.)(raw_ops|io|print|py_func|py_function|numpy_function|load_\w*library)\b/;
/** Modules that hold no layers, but ways to download, to unpickle or to start programs. */
const NOT_FOR_CONFIGS = [
  /^(tf_)?keras(\.src)?\.(utils|config|saving|datasets|backend\.config)\b/,
  /^(os|posix|nt|sys|subprocess|shutil|socket|runpy|importlib|pickle|marshal|ctypes|urllib)\b/,
];

/** `operationsOf` gives the calls of the layer that an object describes, if it describes one. */
export function codeIn(
  config: JsonObject,
  operationsOf: (json: JsonObject) => readonly Operation[] | undefined,
): Violation[] {
  const violations: Violation[] = [];
  function visit(json: unknown, around: readonly (Operation | undefined)[]): void {
    if (Array.isArray(json)) json.forEach((item) => visit(item, around));
    if (!isObject(json)) return;
    const places = operationsOf(json) ?? around;
    const found = codeOf(json);
    if (found) for (const place of places) violations.push({ ...found, place });
    if (json.class_name !== 'Lambda') Object.values(json).forEach((item) => visit(item, places));
  }
  visit(config, [undefined]);
  return violations;
}

function codeOf(json: JsonObject): Pick<Violation, 'kind' | 'message'> | undefined {
  const { className, config } = serialized(json);
  const runs = (message: string): Violation => ({ kind: 'code', message });
  if (className === 'Lambda') return runs(`A Lambda layer ${whatLambdaRuns(config)}`);
  const usual = FOREIGN_CODE.get(className);
  if (usual) return runs(usual);
  const called = asString(config.function);
  if (className === 'TFOpLambda' && WITH_EFFECTS.test(called)) {
    return runs(`A TFOpLambda layer calls “tf.${called}”, which may act outside the model`);
  }
  if (!className) return undefined;
  if (NOT_FOR_CONFIGS.some((modules) => modules.test(asString(json.module))))
    return runs(`Keras would call “${nameOf(json)}”`);
  if (!isCustom(json)) return undefined;
  return {
    kind: 'custom-object',
    message: `Loading the model needs the Python code of “${nameOf(json)}”`,
  };
}

function whatLambdaRuns({ function: called, function_type: kind, module }: JsonObject): string {
  const isNamed = isObject(called) ? called.class_name === 'function' : kind === 'function';
  if (!isNamed) return 'holds Python bytecode, which Keras would run';
  const json = isObject(called) ? called : { module, class_name: 'function', config: called };
  return `calls the Python function “${nameOf(json)}”`;
}

function nameOf({ module, class_name: className, config }: JsonObject): string {
  const own = className === 'function' ? config : className;
  // Keras files a function whose module it cannot tell under `builtins`.
  return [module === 'builtins' ? '' : module, own].map(asString).filter(Boolean).join('.');
}
