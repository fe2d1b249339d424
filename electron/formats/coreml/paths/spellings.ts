// Core ML paths as other tools write them.
import { PathSyntaxError } from '../../../contract/structure-path';
import { messageOf } from '../../../contract/wording';
import { asObject, isObject, type JsonObject } from '../../../io/json';
import { CoreMlPath, FUNCTION_BODY, componentError, type Component } from './path';

/** An operation as ExecuTorch's profiles name it: `<output>:<operator>`. */
export interface DebugSymbol {
  readonly output: string;
  readonly operator: string;
}

const COREMLTOOLS_KEYS = {
  program: 'program',
  function: 'programFunction',
  block: 'programBlock',
  operation: 'programOperation',
  network: 'neuralNetwork',
  layer: 'neuralNetworkLayer',
  pipeline: 'pipeline',
  model: 'pipelineModel',
} as const;

const PYTHON_CLASSES = new Map<string, Component['type']>([
  ['Program', 'program'],
  ['Program.Function', 'function'],
  ['Program.Block', 'block'],
  ['Program.Operation', 'operation'],
  ['NeuralNetwork', 'network'],
  ['NeuralNetwork.Layer', 'layer'],
  ['Pipeline', 'pipeline'],
  ['Pipeline.Model', 'model'],
]);

const PYTHON_STRING = String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`;
const PYTHON_COMPONENT = new RegExp(
  String.raw`ModelStructurePath\.(?<className>[\w.]+)\(\s*(?:\w+=)?(?:(?<quoted>${PYTHON_STRING})|(?<index>-?\d+))?`,
  'g',
);

/** Reads either JSON spelling. Throws a `PathSyntaxError` that names the wrong component. */
export function parseJsonPath(text: string): CoreMlPath {
  let json: unknown;
  try {
    // Python prints with single quotes.
    json = JSON.parse(text.includes('"') ? text : text.replaceAll("'", '"'));
  } catch (error) {
    throw new PathSyntaxError(`The path is not valid JSON: ${messageOf(error)}.`);
  }
  if (Array.isArray(json)) return fromExecuTorch(json);
  // An entry of a compute plan holds its path under "path".
  const { components } = asObject(asObject(json).path ?? json);
  if (Array.isArray(components)) return fromCoremltools(components);
  throw new PathSyntaxError('A path in JSON is a list, or an object with a list of “components”.');
}

export function fromExecuTorch(components: readonly unknown[]): CoreMlPath {
  return new CoreMlPath(
    components.map((json, position): Component => {
      const fields = new Fields(json, position);
      const type = fields.text('Type');
      if (type === 'Program') return { type: 'program' };
      if (type === 'Function') return { type: 'function', name: fields.text('Name') };
      if (type === 'Block') return { type: 'block', index: fields.index('Index') };
      if (type === 'Operation') return { type: 'operation', name: fields.text('Output') };
      const known = 'Program, Function, Block and Operation';
      throw componentError(position, `has the unknown Type “${type}”; the types are ${known}`);
    }),
  );
}

/** A path as ExecuTorch spells it; undefined outside ML Programs, which it cannot spell. */
export function toExecuTorch(path: CoreMlPath): object[] | undefined {
  return path.withinProgram?.components.map((component) => {
    if (component.type === 'function') return { Type: 'Function', Name: component.name };
    if (component.type === 'block') return { Type: 'Block', Index: component.index };
    if (component.type === 'operation') return { Type: 'Operation', Output: component.name };
    return { Type: 'Program' };
  });
}

function fromCoremltools(json: readonly unknown[]): CoreMlPath {
  return withoutLeftOvers(json.map(coremltoolsComponent));
}

function withoutLeftOvers(components: readonly Component[]): CoreMlPath {
  // Debug files double the pipeline, and put a nested block's earlier siblings before it.
  const isLeftOver = (component: Component, next: Component | undefined): boolean =>
    component.type === next?.type && (next.type === 'pipeline' || next.type === 'block');
  return new CoreMlPath(components.filter((each, i) => !isLeftOver(each, components[i + 1])));
}

function coremltoolsComponent(json: unknown, position: number): Component {
  const keys = Object.keys(new Fields(json, position).all);
  const types = Object.keys(COREMLTOOLS_KEYS) as Component['type'][];
  const type = types.find((each) => keys.includes(COREMLTOOLS_KEYS[each]));
  if (!type) {
    throw componentError(
      position,
      keys.length > 0 ? `has the unknown key “${keys[0]}”` : 'is empty',
    );
  }
  const { data } = asObject(asObject(json)[COREMLTOOLS_KEYS[type]]);
  const fields = new Fields(asObject(data), position);
  if (type === 'program' || type === 'network' || type === 'pipeline') return { type };
  if (type === 'block') return { type, index: fields.index('index') };
  return { type, name: fields.text(type === 'operation' ? 'outputName' : 'name') };
}

export function toCoremltools({ components }: CoreMlPath): object {
  const contentOf = (component: Component): object => {
    if (component.type === 'block') return { data: { index: component.index } };
    if (component.type === 'operation') return { data: { outputName: component.name } };
    return 'name' in component ? { data: { name: component.name } } : {};
  };
  return {
    components: components.map((each) => ({ [COREMLTOOLS_KEYS[each.type]]: contentOf(each) })),
  };
}

/** Whether a text has one `ModelStructurePath` as Python prints it, alone or in a message. */
export function hasPythonPath(text: string): boolean {
  return text.split('ModelStructurePath(components=', 3).length === 2;
}

/** Throws a `PathSyntaxError` that names the wrong component. */
export function parsePythonPath(text: string): CoreMlPath {
  const components = [...text.matchAll(PYTHON_COMPONENT)].map((match, position): Component => {
    const { className, quoted, index } = match.groups as Partial<Record<string, string>>;
    const type = PYTHON_CLASSES.get(className ?? '');
    if (!type) throw componentError(position, `has the unknown class “${className}”`);
    if (type === 'program' || type === 'network' || type === 'pipeline') return { type };
    if (type === 'block') return { type, index: Number(index ?? FUNCTION_BODY) };
    if (quoted === undefined) throw componentError(position, 'has no name');
    return { type, name: quoted.slice(1, -1).replace(/\\(.)/g, '$1') };
  });
  return withoutLeftOvers(components);
}

export function parseDebugSymbol(text: string): DebugSymbol | undefined {
  // The runtime puts the opset before an operator, as in "ios16.conv".
  const match = /^"?(.+):(?:ios\d+\.)?([a-z_]\w*)"?$/is.exec(text);
  return match ? { output: match[1], operator: match[2] } : undefined;
}

export function printDebugSymbol({ output, operator }: DebugSymbol): string {
  return `${output}:${operator}`;
}

/** The keys of one component, each checked as it is asked for. */
class Fields {
  readonly all: JsonObject;

  constructor(
    json: unknown,
    private readonly position: number,
  ) {
    if (!isObject(json)) throw componentError(position, 'is not an object');
    this.all = json;
  }

  text(key: string): string {
    const value = this.all[key] ?? '';
    if (value === '') throw componentError(this.position, `has no ${key}`);
    if (typeof value !== 'string') throw this.wrong(key, 'a string');
    return value;
  }

  index(key: string): number {
    const value = this.all[key] ?? FUNCTION_BODY;
    const isIndex =
      typeof value === 'number' && Number.isSafeInteger(value) && value >= FUNCTION_BODY;
    if (!isIndex) throw this.wrong(key, 'a whole number from -1 up');
    return value;
  }

  private wrong(key: string, wanted: string): PathSyntaxError {
    const found = JSON.stringify(this.all[key]).slice(0, 40);
    return componentError(this.position, `has ${found} as its ${key}, which must be ${wanted}`);
  }
}
