import { NO_ASSUMPTIONS } from '../../../contract/assumptions';
import type { Job } from '../../../contract/job';
import { InputError } from '../../../io/input-error';
import { graphsRunFrom } from '../../../model/entry-points';
import { innerGraphs, type Graph, type Model, type ValueId } from '../../../model/model';
import { inferTypes } from '../../../semantics/shapes/infer';
import { nameOf } from '../../onnx/originals';
import { writeType } from '../../onnx/write';
import { drop, inside, type Rule } from '../../protobuf/rewrite';
import { describeRemoved, lastOutput, unknownName } from '../editor';
import type { Edited, SourcedModel } from '../editor';
import { unneededIn, type Unneeded } from '../unneeded';
import { functionGraphs, rewritten, withGraphs, type GraphChange } from './graphs';

export function* addOutput(model: SourcedModel, name: string): Job<Edited> {
  const named = model.values.filter((value) => value.name === name);
  const value = named.findLast(({ graph }) => graph === model.mainGraph);
  if (!value) {
    throw new InputError(
      named.length > 0
        ? `“${name}” lies inside “${model.graphs[named[0].graph].name}”, and only a value of the main graph can be an output`
        : `the model has no value “${name}”`,
    );
  }
  if (model.graphs[model.mainGraph].outputs.includes(value.id)) {
    throw new InputError(`“${name}” is an output already`);
  }

  const known = (yield* inferTypes(model, NO_ASSUMPTIONS)).typeOf(value.id);
  const type = writeType(known);
  // Runtimes work out a missing type, but ONNX's checker wants one, with its rank.
  const isVague = !type || (known?.kind === 'tensor' && !known.shape);
  const notes = isVague ? ['Its rank is not known, so onnx.checker will ask for its shape.'] : [];
  return { model: rewritten(model, { graph: inside({}, { output: [{ name, type }] }) }), notes };
}

export function removeOutput(model: SourcedModel, name: string): Edited {
  const main = model.graphs[model.mainGraph];
  const isIt = (id: ValueId): boolean => model.values[id].name === name;
  const [released, kept] = [main.outputs.filter(isIt), main.outputs.filter((id) => !isIt(id))];
  if (released.length === 0) {
    const known = model.outputs.map((output) => output.name);
    throw unknownName('output', name, known);
  }
  if (kept.length === 0) throw lastOutput(name);

  const unneeded = unneededIn(model, main, released, kept);
  const change = removing(model, unneeded);
  const output = droppingNamed(new Set([name]));
  const uncalled = uncalledFunctions(model, unneeded);
  const functions: Rule = (_, index) => (uncalled.includes(index) ? [] : undefined);
  const edited = withGraphs(
    model,
    (graph) => (graph === main ? { ...change, rules: { ...change.rules, output } } : {}),
    { functions },
  );
  const counts = {
    operation: unneeded.operations.size,
    weight: main.weights.filter((id) => unneeded.values.has(id)).length,
    function: uncalled.length,
  };
  const inputs = main.inputs.filter((id) => unneeded.values.has(id));
  const names = inputs.map((id) => model.values[id].name);
  return { model: edited, notes: describeRemoved(counts, names) };
}

/** The change that takes operations and values out of their graph. */
export function removing(model: Model, { operations, values }: Unneeded): GraphChange {
  const rule = droppingNamed(new Set([...values].map((id) => model.values[id].name)));
  const lists = [
    'input',
    'initializer',
    'sparseInitializer',
    'valueInfo',
    'quantizationAnnotation',
  ];
  return {
    rules: values.size > 0 ? Object.fromEntries(lists.map((list) => [list, rule])) : {},
    node: ({ id }) => (operations.has(id) ? drop : undefined),
  };
}

function droppingNamed(names: ReadonlySet<string>): Rule {
  return ({ message }) => (names.has(nameOf(message)) ? [] : undefined);
}

/** The indices of the functions that only the unneeded operations called. */
function uncalledFunctions(model: Model, { operations }: Unneeded): number[] {
  const functions = functionGraphs(model);
  if (functions.length === 0) return [];
  const runBy = (ids: Iterable<number>): Set<Graph> => {
    const inner = new Set([...ids].flatMap((id) => innerGraphs(model.operations[id])));
    return new Set([...inner].flatMap((id) => graphsRunFrom(model, id)));
  };
  const released = runBy(operations);
  const staying = model.graphs.filter((graph) => !released.has(graph));
  const called = runBy(
    staying.flatMap((each) => each.operations).filter((id) => !operations.has(id)),
  );
  return [...functions.keys()].filter(
    (i) => released.has(functions[i]) && !called.has(functions[i]),
  );
}
