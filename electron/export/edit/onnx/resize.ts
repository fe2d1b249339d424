import { planResizing, type Resizing } from '../../../analysis/resizing/resizing';
import type { EditedSize, ResizeEdit } from '../../../contract/edits-api';
import type { Job } from '../../../contract/job';
import { counted, listFirst } from '../../../contract/wording';
import type { ValueInfoProto } from '../../../formats/onnx/messages';
import { readType } from '../../../formats/onnx/types';
import { InputError } from '../../../io/input-error';
import { ownerIn } from '../../../model/captures';
import { groupBy } from '../../../model/group-by';
import { lazily } from '../../../model/memoize';
import { NONE, type Graph, type Model, type OperationId, type ValueId } from '../../../model/model';
import { formatType, type Dimension } from '../../../model/value-type';
import { Originals } from '../../onnx/originals';
import { writeSize } from '../../onnx/write';
import { drop, inside, replaceText, type Rule } from '../../protobuf/rewrite';
import { unknownName, type Edited, type SourcedModel } from '../editor';
import { unneededIn } from '../unneeded';
import { changingGraph, functionGraphs, withGraphs, type GraphChange } from './graphs';
import { removing } from './outputs';
import { NotComputable, Targets } from './targets';

const SYMBOL = /^[A-Za-z_]\w*$/;
const MAX_PINS = 8;
const FIRST_IR_WITH_INITIALIZERS = 4;

export function* resize(model: SourcedModel, edit: ResizeEdit): Job<Edited> {
  const wanted = new Map(
    edit.inputs.map(({ name, shape }) => [checked(model, name, shape), shape]),
  );
  const resizing = yield* planResizing(model, wanted);
  const { irVersion } = new Originals(model, model.source.bytes);
  const taken = new Set(resizing.repairs.size > 0 ? model.values.map(({ name }) => name) : []);
  const targets = new Targets(resizing.inputs, taken, irVersion >= FIRST_IR_WITH_INITIALIZERS);
  const repairs = repairRules(model, resizing, targets);

  const changeOf = (graph: Graph): GraphChange => {
    const declaration = declaring(model, graph, resizing, wanted);
    const rules = { input: declaration, output: declaration, valueInfo: declaration };
    return { rules, node: ({ id }) => repairs.get(id) };
  };
  const functions: Rule = (field, index) =>
    changingGraph(model, functionGraphs(model)[index], (graph) => {
      const { rules } = changeOf(graph);
      return { rules: graph.owner === NONE ? { valueInfo: rules?.valueInfo } : rules };
    })(field, index);
  const repaired = withGraphs(
    model,
    (graph) =>
      graph.id === model.mainGraph
        ? { ...changeOf(graph), first: targets.node, added: { initializer: targets.initializer } }
        : changeOf(graph),
    { functions },
  );
  if (repairs.size === 0) return { model: repaired, notes: [] };

  const oldTargets = [...repairs.keys()].map((id) => model.values[model.operations[id].inputs[1]]);
  const notes = [`Repaired ${counted(repairs.size, 'reshape')}.`];
  return { model: withoutUnread(repaired, new Set(oldTargets.map(({ name }) => name))), notes };
}

function checked(model: Model, name: string, shape: readonly EditedSize[]): ValueId {
  const inputs = model.graphs[model.mainGraph].inputs.map((id) => model.values[id]);
  const input = inputs.find((each) => each.name === name);
  if (!input) {
    const known = inputs.map((each) => each.name);
    throw unknownName('input', name, known);
  }
  const { type } = input;
  if (type?.kind !== 'tensor' || type.isSparse) {
    throw new InputError(`“${name}” is ${formatType(type)}, and only a tensor has sizes to set`);
  }
  if (type.shape && type.shape.length !== shape.length) {
    const axes = counted(type.shape.length, 'axis', 'axes');
    throw new InputError(`“${name}” has ${axes}, so give as many sizes, not ${shape.length}`);
  }
  const isValid = (size: EditedSize, axis: number): boolean =>
    typeof size === 'string'
      ? SYMBOL.test(size) || size === type.shape?.[axis]
      : size === null || (Number.isSafeInteger(size) && size >= 0);
  const wrong = shape.find((size, axis) => !isValid(size, axis));
  if (wrong === undefined) return input.id;
  throw new InputError(
    `“${wrong}” is no size; give a whole number, ? or a symbol of letters, digits and _`,
  );
}

/** The rule for each reshape that changes. Throws if anything still holds the model to an old size. */
function repairRules(model: Model, resizing: Resizing, targets: Targets): Map<OperationId, Rule> {
  const pins = new Map(resizing.pins);
  const rules = new Map<OperationId, Rule>();
  for (const [id, repair] of resizing.repairs) {
    if (ownerIn(model, model.mainGraph, id) === NONE) {
      pins.set(id, 'has a fixed shape inside a function');
    } else if (model.operations[id].inputs.length < 2) {
      pins.set(id, 'has its shape as an attribute, as before opset 5');
    } else {
      try {
        rules.set(id, retargeting(targets.of(repair)));
      } catch (error) {
        if (!(error instanceof NotComputable)) throw error;
        pins.set(id, 'needs sizes that do not follow from the inputs’');
      }
    }
  }
  if (pins.size > 0) throw pinned(model, pins);
  return rules;
}

function retargeting({ name, copiesZeros }: ReturnType<Targets['of']>): Rule {
  const attribute: Rule = ({ message }) =>
    copiesZeros && message?.text('name') === 'allowzero' ? [] : undefined;
  return inside({ input: replaceText((_, index) => (index === 1 ? name : undefined)), attribute });
}

function pinned(model: Model, pins: ReadonlyMap<OperationId, string>): InputError {
  const titleOf = (id: OperationId): string => {
    const { name, operator, outputs } = model.operations[id];
    return `${operator.name} “${name || (model.values[outputs[0]]?.name ?? '')}”`;
  };
  const reasons = [...groupBy(pins, ([, reason]) => reason)].map(([reason, alike]) => {
    const titles = alike.map(([id]) => titleOf(id));
    return `${listFirst(titles, MAX_PINS)} (${reason})`;
  });
  const subject = counted(pins.size, 'operation pins', 'operations pin');
  return new InputError(
    `${subject} the old size: ${reasons.slice(0, MAX_PINS).join('; ')}. Export the model again with that axis dynamic`,
  );
}

/** The rule that brings a stored shape in a graph up to date. */
function declaring(
  model: Model,
  graph: Graph,
  resizing: Resizing,
  wanted: ReadonlyMap<ValueId, readonly EditedSize[]>,
): Rule {
  const idsByName = lazily(() => {
    const results = graph.operations.flatMap((id) => model.operations[id].outputs);
    const ids = [...graph.outputs, ...graph.inputs, ...results].filter((id) => id !== NONE);
    return new Map(ids.map((id) => [model.values[id].name, id]));
  });
  return (field, index) => {
    const id = idsByName().get(field.message?.text('name') ?? '');
    if (id === undefined) return undefined;
    const info: ValueInfoProto | undefined = field.message?.decode(({ name }) => name === 'type');
    const stored = readType(info?.type);
    if (stored?.kind === 'sequence' && resizing.isStale(id))
      return WITHOUT_ITEM_SHAPE(field, index);
    if (stored?.kind !== 'tensor') return undefined;
    const shape = wanted.get(id) ?? (stored.shape && resizing.shapeOf(id, stored.shape));
    return (
      shape &&
      inside({ type: inside({ tensorType: withShape(stored.shape, shape) }) })(field, index)
    );
  };
}

const WITHOUT_ITEM_SHAPE = ['tensorType', 'elemType', 'sequenceType', 'type'].reduce(
  (rule, name) => inside({ [name]: rule }),
  inside({ shape: drop }),
);

/** An axis keeps its denotation, and all its bytes if its size stays. */
function withShape(old: readonly Dimension[] | undefined, shape: readonly Dimension[]): Rule {
  if (!old) return inside({}, { shape: { dim: shape.map((size) => writeSize(size)) } });
  const dim: Rule = (field, axis) =>
    shape[axis] === old[axis]
      ? undefined
      : inside({ dimValue: drop, dimParam: drop }, writeSize(shape[axis]))(field, axis);
  return inside({ shape: inside({ dim }) });
}

/** Removes those of some values that nothing reads any more, with what only they needed. */
function withoutUnread(model: SourcedModel, names: ReadonlySet<string>): SourcedModel {
  const unread = model.values.filter(({ name, users }) => users.length === 0 && names.has(name));
  const byGraph = groupBy(unread, ({ graph }) => graph);
  return withGraphs(model, (graph) => {
    const released = byGraph.get(graph.id)?.map(({ id }) => id);
    if (!released) return {};
    // The interface stays as it is.
    const kept = [...graph.inputs, ...graph.outputs];
    return removing(model, unneededIn(model, graph, released, kept));
  });
}
