// A file states only the shapes of its inputs. The rest follow layer by layer.
import type { Assumptions } from '../../../contract/assumptions';
import type { Job } from '../../../model/job';
import type { Capabilities } from '../../../model/model';
import type { Model, Operation, OperationId, Value, ValueId } from '../../../model/model';
import type { Conflict, Inference } from '../../../model/typing';
import type { ValueType } from '../../../model/value-type';
import { PHASE_OPERATOR, typeOf } from '../operators';
import { Settings } from '../settings';
import { ShapeError, toDimensions, type Shape } from './rule';
import { RULES_WITHOUT_INPUTS, RULES_WITH_INPUTS, givesScalar, keepsShape } from './rules';

type Shapes = (Shape | undefined)[];

const LAYERS_AT_ONCE = 500;
/** The settings of forks that the rules take into account. */
const UNDERSTOOD = ['ceil_mode', 'order', 'engine'];

/**
 * A binary file is of a net that has run, and hides what a fork added to its layers. So there, only
 * sizes that the user gives can be in conflict.
 */
export function typeInference(
  forkSettings: ReadonlyMap<OperationId, readonly string[]>,
  hasRun: boolean,
): Capabilities['inferTypes'] {
  return function* (model, assumptions): Job<Inference> {
    const shapes = model.values.map((value) => givenShape(value, assumptions));
    const reportsConflicts = !hasRun || Object.keys(assumptions.inputs).length > 0;
    const conflicts: Conflict[] = [];
    for (const operation of model.operations) {
      const { id, outputs } = operation;
      if (id % LAYERS_AT_ONCE === 0) yield id / model.operations.length;
      const isAltered = forkSettings.get(id)?.some((name) => !UNDERSTOOD.includes(name)) ?? false;
      try {
        const results = resultsOf(model, operation, shapes, isAltered);
        outputs.forEach((output, i) => (shapes[output] = results[i]));
      } catch (error) {
        if (!(error instanceof ShapeError)) throw error;
        if (reportsConflicts)
          conflicts.push({ operation: id, kind: 'shape', message: error.message });
      }
    }
    return inferenceOf(model, shapes, conflicts);
  };
}

function givenShape({ name, origin, type }: Value, { inputs }: Assumptions): Shape | undefined {
  if (origin === 'input' && Object.hasOwn(inputs, name)) return inputs[name];
  return type?.kind === 'tensor' ? type.shape?.map((size) => Number(size ?? NaN)) : undefined;
}

function resultsOf(
  { values }: Model,
  operation: Operation,
  shapes: Shapes,
  isAltered: boolean,
): Readonly<Shapes> {
  const { operator, inputNames = [], outputs } = operation;
  if (operator === PHASE_OPERATOR) {
    const position = inputNames.findLastIndex((name) => !name.startsWith('TRAIN'));
    return [shapes[operation.inputs.at(position) ?? 0]];
  }
  const isWeight = (id: ValueId): boolean => values[id].origin === 'weight';
  const bottoms = operation.inputs.filter((id) => !isWeight(id)).map((id) => shapes[id]);
  const rules = bottoms.length > 0 ? RULES_WITH_INPUTS : RULES_WITHOUT_INPUTS;
  const rule = rules.get(typeOf(operator.name));
  if (!rule || (isAltered && rule !== keepsShape)) return [];

  const needed = rule === givesScalar ? [] : rule === keepsShape ? bottoms.slice(0, 1) : bottoms;
  const inputs = needed.filter((shape) => shape !== undefined);
  if (inputs.length < needed.length) return [];
  return rule({
    settings: new Settings(operation),
    inputs,
    weights: operation.inputs.filter(isWeight).map((id) => shapes[id] ?? []),
    outputCount: outputs.length,
  });
}

function inferenceOf({ values }: Model, shapes: Shapes, conflicts: Conflict[]): Inference {
  // All blobs of a net have one element type.
  const isDouble = values.some(({ tensor }) => tensor?.elementType === 'float64');
  function typeOfValue(id: ValueId): ValueType | undefined {
    const { type, tensor } = values[id];
    const shape = shapes[id];
    if (tensor || !shape) return type;
    return {
      kind: 'tensor',
      elementType: isDouble ? 'float64' : 'float32',
      shape: toDimensions(shape),
    };
  }
  const inference: Inference = { typeOf: typeOfValue, inside: () => inference, conflicts };
  return inference;
}
