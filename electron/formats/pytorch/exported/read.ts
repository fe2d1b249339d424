// The archives of torch.export (.pt2).
import { formatCount } from '../../../contract/wording';
import { InputError } from '../../../io/input-error';
import { asArray, asObject, asString, type JsonObject } from '../../../io/json';
import { ModelBuilder } from '../../../model/builder';
import { cached } from '../../../model/memoize';
import type { Graph, Model, PropertyGroup, Value } from '../../../model/model';
import { binding, propertyGroup, type Fact } from '../../../model/properties';
import { unreadableTensor, type Tensor } from '../../../model/tensor/tensor';
import { sizesIn, tensorIn, type ValueType } from '../../../model/value-type';
import type { ModelInput } from '../../format';
import { extraFiles } from '../entries';
import type { Layout } from '../format';
import { examine } from '../globals';
import { GraphWriter } from '../graph-writer';
import { Weights } from '../weights';
import { ProgramArchive, type Program } from './archive';
import { GraphReader, caseOf, namesIn, type Context } from './graph';
import { parseModuleStack } from './scopes';
import { formulaOf, parseFormula } from './sizes';

const MAIN_PROGRAM = 'model';
const SCHEMA_VERSIONS = { first: 5, last: 8 };
const COMPILED_CODE = 'data/aotinductor/';

/** The inputs that are stored, by their kind in the signature. */
const ROLES = new Map(
  Object.entries({ parameter: 'parameter', buffer: 'buffer', tensor_constant: 'constant' }),
);

export function readExported(input: ModelInput, { folder, prefix }: Layout): Model {
  const archive = new ProgramArchive(folder);
  const programs = archive.read();
  const hasCompiledCode = folder.paths.some((path) => path.startsWith(COMPILED_CODE));
  if (programs.length === 0) {
    throw new InputError(
      hasCompiledCode
        ? 'it is an AOTInductor package, which holds compiled code and no graph; save the program with “torch.export.save”'
        : 'it is a PyTorch archive (.pt2) that holds no exported program',
    );
  }

  const builder = new ModelBuilder();
  for (const error of archive.errors) builder.warn(`${error}.`);
  const writer = new GraphWriter(builder);
  const formulas = new Set<string>();
  const context: Context = {
    writer,
    dimensionOf: cached((formula: string) => {
      formulas.add(formula);
      return parseFormula(formula);
    }),
    scopeOf: cached(parseModuleStack),
  };
  const weights = new Weights(programs.flatMap((program) => [...program.weights.values()]));
  let count = 0;
  const entryPoints = programs.map((program) => {
    const tensors = weights.tensors.slice(count, (count += program.weights.size));
    return readProgram(context, program, tensors);
  });

  const main = Math.max(
    programs.findIndex(({ name }) => name === MAIN_PROGRAM),
    0,
  );
  const [{ graph, outputs }, { json }] = [entryPoints[main], programs[main]];
  const hasGuards = programs.some((program) => asArray(program.json.guards_code).length > 0);
  const unexamined = [
    formulas.size > 0 && 'the formulas of its sizes, which PyTorch evaluates as Python',
    hasGuards && 'its guards, which PyTorch runs as Python',
    hasCompiledCode && 'its compiled code',
  ].filter((part) => part !== false);
  return builder.finish({
    ...writer.capabilities(weights),
    format: 'pytorch',
    formatLabel: 'PyTorch exported program',
    mainGraph: graph.id,
    outputs,
    properties: [
      ...propertyGroup('Program', [
        ['PyTorch version', asString(json.torch_version)],
        ['Schema version', schemaVersionOf(json).join('.')],
        [
          'Dialect',
          [json.dialect, ...asArray(json.verifiers)].map(asString).filter(Boolean).join(', '),
        ],
        ...weights.facts,
      ]),
      ...symbolProperties(json),
      ...extraFiles(folder),
    ],
    lacksTensors: archive.errors.length > 0,
    examineLoading: () =>
      examine({
        files: new Map([[input.name, input.file]]),
        pickled: [...archive.pickled].map((path) => prefix + path),
        unexamined,
      }),
  });
}

function schemaVersionOf({ schema_version: version }: JsonObject): number[] {
  const { major = version, minor } = asObject(version);
  return [major, minor].filter((part) => typeof part === 'number');
}

/** Gives the graph, and those of its outputs that a caller gets. */
function readProgram(
  context: Context,
  { name, json }: Program,
  tensors: readonly Tensor[],
): { graph: Graph; outputs: Value[] } {
  const { writer } = context;
  const [major = 0] = schemaVersionOf(json);
  if (major < SCHEMA_VERSIONS.first || major > SCHEMA_VERSIONS.last) {
    writer.builder.warn(
      `The program has schema version ${major}, and Netloupe knows ${SCHEMA_VERSIONS.first} to ${SCHEMA_VERSIONS.last}. Parts of it may be missing.`,
    );
  }
  const { graph: body, signature } = asObject(json.graph_module);
  const graph = writer.builder.addGraph({ name, entryName: name });
  const reader = new GraphReader(context, graph, asObject(body));
  const unread = new Map(tensors.map((tensor) => [tensor.name, tensor]));
  const stored = new Map<string, Value>();

  const inputSpecs = asArray(asObject(signature).input_specs);
  asArray(asObject(body).inputs).forEach((argument, position) => {
    const [kind, spec] = caseOf(inputSpecs[position]);
    const role = ROLES.get(kind);
    for (const placeholder of namesIn(argument)) {
      if (!role) {
        reader.define(placeholder, 'input');
        continue;
      }
      const path = asString(asObject(spec)[`${kind}_name`]);
      const tensor =
        unread.get(path) ??
        stored.get(path)?.tensor ??
        missingTensor(path, reader.typeOf(placeholder));
      const value = writer.addWeight(graph, tensor, kind === 'parameter');
      value.properties = propertyGroup('Tensor', [
        ['Role', role],
        ['Name in the graph', placeholder],
      ]);
      reader.bind(placeholder, value);
      stored.set(path, value);
      unread.delete(path);
    }
  });
  for (const tensor of unread.values()) writer.addWeight(graph, tensor, false);
  reader.readBody();

  const outputs = asArray(asObject(signature).output_specs).flatMap((each) => {
    const [kind, spec] = caseOf(each);
    const buffer = kind === 'buffer_mutation' && stored.get(asString(asObject(spec).buffer_name));
    if (buffer) writer.states.add(buffer.id);
    return kind === 'user_output'
      ? namesIn(asObject(spec).arg).map((own) => reader.valueNamed(own))
      : [];
  });
  return { graph, outputs };
}

function missingTensor(name: string, type: ValueType | undefined): Tensor {
  const header = {
    name,
    elementType: tensorIn(type)?.elementType,
    shape: sizesIn(type) ?? [],
    storage: '',
    ownBytes: 0,
  };
  return unreadableTensor(header, 'the archive has no plain tensor of that name', 'left-out');
}

/** The bounds of each symbol, and its size in the example that the program was exported with. */
function symbolProperties({
  range_constraints: ranges,
  graph_module: module,
}: JsonObject): PropertyGroup[] {
  const sizes = Object.values(asObject(asObject(asObject(module).graph).tensor_values)).flatMap(
    (meta) => asArray(asObject(meta).sizes),
  );
  const hints = new Map(
    sizes.map((size) => [formulaOf(size), asObject(asObject(asObject(size).as_expr).hint).as_int]),
  );
  const examples = new Map([...hints].map(([formula, hint]) => [parseFormula(formula), hint]));
  const numberOf = (value: unknown): string | undefined =>
    typeof value === 'number' && Math.abs(value) < 2 ** 53 ? formatCount(value) : undefined;
  const symbols = Object.entries(asObject(ranges));
  const bounds = symbols.map(([name, range]): Fact => {
    const [low, high] = [asObject(range).min_val, asObject(range).max_val].map(numberOf);
    return [
      name,
      low && high
        ? `${low} to ${high}`
        : low
          ? `at least ${low}`
          : high
            ? `at most ${high}`
            : 'any',
    ];
  });
  return [
    ...binding(propertyGroup('Symbolic sizes', bounds)),
    ...propertyGroup(
      'Sizes in the example',
      symbols.map(([name]) => [name, numberOf(examples.get(name))]),
    ),
  ];
}
