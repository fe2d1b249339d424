// TorchScript archives. Traced code is drawn as a graph, and any other is shown beside its modules.
import { unlessRefused } from '../../../io/input-error';
import { Dictionary, entriesOf, itemsOf, valueAt, type Pickled } from '../../../io/pickle/values';
import { ModelBuilder } from '../../../model/builder';
import type { Model } from '../../../model/model';
import { propertyGroup } from '../../../model/properties';
import { readNumbers } from '../../../model/tensor/derived';
import type { Tensor } from '../../../model/tensor/tensor';
import type { ModelInput } from '../../format';
import { moduleTreeModel, partOf, type Part } from '../checkpoint';
import { unwrapped } from '../contents';
import { extraFiles, shortClassName, withoutMangling } from '../entries';
import type { Layout } from '../format';
import { examine, namingGlobals, type Pickles } from '../globals';
import { GraphWriter } from '../graph-writer';
import { readPickle, type Saved } from '../pickles';
import { isTensor, weightOf } from '../tensors';
import { Weights } from '../weights';
import { Code, NotTraced } from './code';
import { writeTrace } from './graph';
import { traceForward, type Script, type Trace } from './trace';

const FORMAT_LABEL = 'TorchScript';
const MAX_SETTINGS = 64;

export function readScript(input: ModelInput, { folder }: Layout): Model {
  const [module, constants] = namingGlobals((globals) =>
    ['data', 'constants'].map((name) => readPickle(folder, name, globals)),
  );
  const parts = [partOf(module), partOf(constants, namedConstants(constants.root))];
  const code = new Code(folder);
  const pickles: Pickles = {
    files: new Map([[input.name, input.file]]),
    hasOwnClasses: true,
    unexamined: ['what its TorchScript code does'],
  };

  const weights = new Weights(parts.flatMap((part) => part.weights));
  const byName = new Map(weights.tensors.map((tensor) => [tensor.name, tensor]));
  const trace = traceOrReason({
    code,
    root: module.root,
    constants: constants.root,
    integersAt: (path) => integersIn(byName.get(path)),
  });
  if (typeof trace === 'string') {
    const [own, ofConstants] = parts;
    const joined = {
      ...own,
      tensors: [...own.tensors, ...ofConstants.tensors],
      weights: [...own.weights, ...ofConstants.weights],
    };
    const classes = new Set(own.modules.map(({ className }) => className));
    const texts = new Map(
      [...classes]
        .map((name) => [withoutMangling(name), code.classNamed(name)?.text] as const)
        .toReversed(),
    );
    return moduleTreeModel({
      formatLabel: FORMAT_LABEL,
      shards: { contents: [joined], errors: [] },
      folder,
      pickles,
      facts: [['Graph', `not drawn, since its code ${trace}`]],
      metadata: [...propertyGroup('Code', [...texts].toReversed()), ...extraFiles(folder)],
      codeOf: (name) => code.classNamed(name)?.text,
    });
  }

  const builder = new ModelBuilder();
  const writer = new GraphWriter(builder);
  const examples = unlessRefused(() => examplesIn(readPickle(folder, 'traced_inputs'))) ?? [];
  const { graph, outputs } = writeTrace(
    writer,
    trace,
    examples,
    weights,
    parametersOf(parts[0], code),
  );
  const className = parts[0].modules.at(0)?.className ?? '';
  // The file states no types: those of the example only serve until the user gives others.
  const untyped = (name: string): { name: string; type: undefined } => ({ name, type: undefined });
  return builder.finish({
    ...writer.capabilities(weights),
    format: 'pytorch',
    formatLabel: FORMAT_LABEL,
    mainGraph: graph,
    inputs: trace.inputs.map(({ term }) => untyped(term.name)),
    outputs: outputs.map(untyped),
    properties: [
      ...propertyGroup('Model', [['Class', shortClassName(className)], ...weights.facts]),
      ...extraFiles(folder),
    ],
    examineLoading: () => examine(pickles),
  });
}

function traceOrReason(script: Script): Trace | string {
  try {
    return traceForward(script);
  } catch (error) {
    if (error instanceof NotTraced) return error.message;
    throw error;
  }
}

function integersIn(tensor: Tensor | undefined): number[] {
  if (tensor?.shape.length !== 1 || tensor.shape[0] > MAX_SETTINGS) return [];
  return [...(unlessRefused(() => readNumbers(tensor, 0, tensor.shape[0])) ?? [])];
}

/** The code knows them as `CONSTANTS.c0` and so on. */
function namedConstants(constants: Pickled): Pickled {
  const named = new Dictionary();
  itemsOf(constants).forEach((item, i) => named.entries.push([`CONSTANTS.c${i}`, item]));
  return named;
}

/** The names of the tensors that their classes list as parameters. */
function parametersOf({ modules }: Part, code: Code): Set<string> {
  return new Set(
    modules.flatMap(({ path, className }) =>
      [...(code.classNamed(className)?.parameters ?? [])].map((name) =>
        path ? `${path}.${name}` : name,
      ),
    ),
  );
}

/** The tensors that `forward` was traced with, one for each input that is a tensor. */
function examplesIn(saved: Saved): (Tensor | undefined)[] {
  const passed = unwrapped(valueAt(entriesOf(unwrapped(saved.root)), 'forward') ?? null);
  return itemsOf(passed).map((value) =>
    isTensor(value) ? weightOf('', value, saved).tensor : undefined,
  );
}
