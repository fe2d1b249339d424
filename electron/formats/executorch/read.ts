import { formatBytes } from '../../contract/wording';
import { InputError } from '../../io/input-error';
import { formatAttribute } from '../../model/attribute';
import { ModelBuilder } from '../../model/builder';
import { NO_REGIONS, type Regions } from '../../model/model';
import type { Graph, GraphId, Model, PropertyGroup } from '../../model/model';
import { binding, propertyGroup } from '../../model/properties';
import { tripCount } from '../control/trip-count';
import { PathIndex } from '../coreml/paths/path-index';
import type { ModelInput } from '../format';
import type { Context } from './context';
import { parameterRules } from './cost-rules';
import { readMethod } from './method';
import { hasEffect } from './operators';
import { findStates } from './states';
import { Storage } from './storage';
import type { MethodTable } from './tables';
import { constantOf } from './values';

const MAIN_METHOD = 'forward';

export async function readExecuTorch(input: ModelInput): Promise<Model> {
  const storage = new Storage(input);
  const { methods, version } = storage.program;
  if (methods.length === 0) throw new InputError('the program has no methods');

  const backends = [...new Set(methods.flatMap(({ delegates }) => delegates.map(({ id }) => id)))];
  const builder = new ModelBuilder();
  const paths = new PathIndex();
  const context: Context = {
    builder,
    storage,
    paths,
    runtimeNames: new Map(),
    backends: await loadBackends(backends),
  };
  const regions = new Map<GraphId, Regions>();
  const graphs = methods.map((method): Graph => {
    const graph = builder.addGraph({
      name: method.name,
      entryName: method.name,
      tag: 'method',
      properties: methodProperties(method),
    });
    regions.set(graph.id, readMethod(context, method, graph));
    return graph;
  });

  return builder.finish({
    ...context.checks?.capabilities,
    format: 'executorch',
    formatLabel: 'ExecuTorch',
    mainGraph: (graphs.find(({ name }) => name === MAIN_METHOD) ?? graphs[0]).id,
    properties: [
      ...propertyGroup('Program', [
        ['Schema version', version],
        [
          'Methods',
          methods
            .filter((method) => !isConstant(method))
            .map(({ name }) => name)
            .join(', '),
        ],
        ['Delegates', backends.join(', ')],
      ]),
      ...binding(
        propertyGroup(
          'Constant methods',
          methods.filter(isConstant).map((method) => [method.name, resultOf(method)]),
        ),
      ),
    ],
    foreignPaths: paths.programs.length > 0 ? paths : undefined,
    runtimeNames: context.runtimeNames,
    parameterRules,
    runRules: { tripCount, findStates, findRegions: (_, { id }) => regions.get(id) ?? NO_REGIONS },
    hasEffect,
  });
}

/** Core ML's reader is large, so each backend's is loaded only for a program that has its payloads. */
async function loadBackends(ids: readonly string[]): Promise<Context['backends']> {
  const loaders = {
    CoreMLBackend: async () => (await import('./coreml/delegate')).openCoreMl,
    XnnpackBackend: async () => (await import('./xnnpack/delegate')).openXnnpack,
  };
  const needed = Object.entries(loaders).filter(([id]) => ids.includes(id));
  return new Map(await Promise.all(needed.map(async ([id, load]) => [id, await load()] as const)));
}

function methodProperties({ arenaSizes }: MethodTable): PropertyGroup[] {
  // The first entry is reserved.
  const sizes = arenaSizes.slice(1).map((size) => formatBytes(Number(size)));
  return propertyGroup('Method', [['Planned memory', sizes.join(', ')]]);
}

/** Exporters store a model's settings, such as its vocabulary size, as methods that only return them. */
function isConstant({ inputs, chains }: MethodTable): boolean {
  return inputs.length === 0 && chains.every(({ instructions }) => instructions.length === 0);
}

function resultOf({ values, outputs }: MethodTable): string {
  const results = outputs.map((index) => constantOf(values, index) ?? 'a tensor');
  return formatAttribute(
    { name: '', value: results.length === 1 ? results[0] : results },
    Infinity,
  );
}
