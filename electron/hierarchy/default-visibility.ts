// Decides which operations are hidden unless a view asks for them.
import { NONE, type Model, type Operation, type OperationId, type ValueId } from '../model/model';
import { Traversal } from '../model/traversal';
import { sharedOperatorOf } from '../semantics/roles';
import { Hidden, Visibility, isJoining, usersOfResults } from './visibility';

export function defaultVisibility(model: Model): Visibility {
  const dead = findDeadCode(model);
  const handlesData = findDataOperations(model, dead);
  const visibility = new Visibility(
    model,
    handlesData,
    hideWhatServesData(model, handlesData, dead),
  );
  hideQuantization(model, visibility, handlesData);
  hideCastsAtSkips(model, visibility, handlesData);
  hideTerminals(model, visibility);
  return visibility;
}

/** What leads only to assertions or to nothing, where an exporter is known to leave that in. */
function findDeadCode(model: Model): ReadonlySet<OperationId> {
  const { keepsDeadCode, operations, graphs, hasEffect } = model;
  const dead = new Set<OperationId>();
  if (!keepsDeadCode) return dead;
  const outputs = new Set(graphs.flatMap((graph) => graph.outputs));
  for (let id = operations.length - 1; id >= 0; id--) {
    const operation = operations[id];
    const acts =
      operation.outputs.length === 0
        ? operation.operator.trait !== 'terminal'
        : hasEffect?.(operation);
    const isKept =
      acts ||
      operation.subgraphs.length > 0 ||
      operation.outputs.some((value) => outputs.has(value));
    if (!isKept && usersOfResults(model, id).every((user) => dead.has(user))) dead.add(id);
  }
  return dead;
}

function findDataOperations(model: Model, dead: ReadonlySet<OperationId>): Uint8Array {
  const { columns, graphs } = model;
  const traversal = new Traversal(model);
  const handlesData = new Uint8Array(columns.operationCount);
  const enter = (id: OperationId): boolean => {
    if (handlesData[id] || columns.operatorOf(id).trait === 'reads-shape') return false;
    handlesData[id] = 1;
    return true;
  };
  const spreadFrom = (id: OperationId): void => {
    if (enter(id)) traversal.downstream(id, enter);
  };
  for (const { inputs } of graphs)
    for (const id of inputs) columns.users.of(id).forEach(spreadFrom);
  for (const id of columns.valuesOfOrigin('undefined')) columns.users.of(id).forEach(spreadFrom);
  for (let id = 0; id < handlesData.length; id++)
    if (!handlesData[id] && !dead.has(id) && makesData(model, id)) spreadFrom(id);
  const isLookup = (id: OperationId): boolean =>
    columns.operatorOf(id).kind === 'indexing' ||
    sharedOperatorOf(model, model.operations[id]) === 'gather';
  columns
    .operationsWhere(({ kind }) => kind === 'indexing' || kind === 'layer')
    .filter((id) => !handlesData[id] && isLookup(id) && looksUp(model, id))
    .forEach(spreadFrom);
  return handlesData;
}

function makesData(model: Model, id: OperationId): boolean {
  const { columns } = model;
  const { trait } = columns.operatorOf(id);
  if (trait === 'random' || columns.subgraphs.get(id)) return true;
  if (trait === 'constant' || columns.inputs.firstOf(id) !== NONE) return false;
  return columns.inputs.of(id).every((input) => input === NONE) && !isGenerator(model, id);
}

/** Counts or fills. PyTorch gives its bounds as attributes, where others have constant inputs. */
function isGenerator(model: Model, id: OperationId): boolean {
  const shared = sharedOperatorOf(model, model.operations[id]);
  return shared === 'range' || shared === 'fill';
}

/** Takes rows of a stored table by the size of the data, as a position embedding does. */
function looksUp(model: Model, lookup: OperationId): boolean {
  const { columns } = model;
  const first = columns.inputs.firstOf(lookup);
  const table = first === NONE ? undefined : columns.tensorOf(first);
  if (table?.shape.length !== 2 || !table.elementType?.includes('float')) return false;
  const seen = new Set<OperationId>();
  let isMeasured = false;
  new Traversal(model).upstream(lookup, (id) => {
    isMeasured ||= columns.operatorOf(id).trait === 'reads-shape' || isGenerator(model, id);
    return !isMeasured && !seen.has(id) && Boolean(seen.add(id));
  });
  return isMeasured;
}

function hideWhatServesData(
  model: Model,
  handlesData: Uint8Array,
  dead: ReadonlySet<OperationId>,
): Uint8Array {
  const { columns, graphs, operations } = model;
  const traversal = new Traversal(model);
  const hidden = new Uint8Array(columns.operationCount);
  const hide = (id: OperationId): boolean => {
    if (handlesData[id] || hidden[id] !== Hidden.no) return false;
    hidden[id] = Hidden.shapeArithmetic;
    return true;
  };
  for (let id = 0; id < hidden.length; id++) if (handlesData[id]) traversal.upstream(id, hide);
  for (const id of dead) hide(id);
  for (const id of columns.operationsWhere(({ trait }) => trait === 'constant')) {
    // Without a user to take over a constant's control edges, they need its box to end at.
    const isOnlyAnEnd = hasControlEdges(operations[id]) && usersOfResults(model, id).length === 0;
    if (!isOnlyAnEnd) hidden[id] = Hidden.constant;
  }

  // An operation that gives an output or leads nowhere has no box to be hidden in. It is drawn, and
  // so are the operations that it reads, so that none floats without an input.
  const givesOutput = new Uint8Array(hidden.length);
  for (const { outputs } of graphs) for (const id of outputs) givesOutput[columns.producer[id]] = 1;
  const drawIfJoining = (id: OperationId): boolean => {
    if (!isJoining(hidden[id])) return false;
    hidden[id] = Hidden.no;
    return true;
  };
  for (let id = 0; id < hidden.length; id++) {
    if (handlesData[id] || (hidden[id] !== Hidden.no && !givesOutput[id])) continue;
    hidden[id] = Hidden.no;
    traversal.upstream(id, drawIfJoining);
  }

  // A slice of the data that is taken only for its shape is shape arithmetic too.
  const onlyMeasures = (id: OperationId): boolean => !handlesData[id] && hidden[id] !== Hidden.no;
  for (const id of columns.operationsWhere(
    ({ kind }) => kind === 'indexing' || kind === 'reshaping',
  )) {
    if (!handlesData[id] || givesOutput[id] || columns.controlUsers.get(id)) continue;
    const users = usersOfResults(model, id);
    if (users.length > 0 && users.every(onlyMeasures)) hidden[id] = Hidden.shapeArithmetic;
  }
  return hidden;
}

function hideQuantization(model: Model, visibility: Visibility, handlesData: Uint8Array): void {
  const { hidden } = visibility;
  const candidates = model.columns.operationsWhere(({ kind }) => kind === 'quantization');
  for (const id of candidates)
    if (hidden[id] === Hidden.shapeArithmetic) hidden[id] = Hidden.quantization;
  const pairable = candidates
    .map((id) => model.operations[id])
    .filter(({ controlUsers }) => controlUsers.length === 0);
  for (const id of findPairs(
    model,
    pairable,
    (value) => value === NONE || visibility.isInline(value),
  )) {
    if (handlesData[id]) hidden[id] = Hidden.quantization;
  }
}

/**
 * Tracing a normalization that casts its input puts that cast before the skip connection too, where
 * it would stand as a box in the main path of every layer.
 */
function hideCastsAtSkips(model: Model, { hidden }: Visibility, handlesData: Uint8Array): void {
  const { columns, operations, graphs } = model;
  const outputs = new Set(graphs.flatMap((graph) => graph.outputs));
  const isSum = (id: OperationId): boolean =>
    columns.operatorOf(id).kind === 'arithmetic' &&
    sharedOperatorOf(model, operations[id]) === 'add';
  for (const id of columns.operationsWhere(
    ({ trait, kind }) => trait === 'converts' && kind !== 'quantization',
  )) {
    const result = columns.outputs.firstOf(id);
    if (
      !handlesData[id] ||
      result === NONE ||
      columns.users.lengthOf(result) < 2 ||
      outputs.has(result)
    )
      continue;
    const isPlain =
      columns.inputs.lengthOf(id) === 1 &&
      columns.outputs.lengthOf(id) === 1 &&
      !hasControlEdges(operations[id]);
    if (isPlain && hidden[id] === Hidden.no && columns.users.of(result).some(isSum))
      hidden[id] = Hidden.shapeArithmetic;
  }
}

/** The boxes of inputs and outputs say all that these would, unless they have control edges. */
function hideTerminals({ columns, operations }: Model, { hidden }: Visibility): void {
  for (const id of columns.operationsWhere(
    ({ trait }) => trait === 'terminal' || trait === 'closing',
  )) {
    const { operator, inputs } = operations[id];
    const onlyMarks = inputs.some((input) => input !== NONE) && !hasControlEdges(operations[id]);
    if (operator.trait === 'closing' || onlyMarks) hidden[id] = Hidden.terminal;
  }
}

function hasControlEdges({ controlInputs, controlUsers }: Operation): boolean {
  return controlInputs.length > 0 || controlUsers.length > 0;
}

export function dequantizes({ operator }: Operation): boolean {
  return /dequant/i.test(operator.name);
}

/** The operations that only round data to a narrow type and back, by a fixed scale. */
function findPairs(
  model: Model,
  candidates: readonly Operation[],
  isInline: (value: ValueId) => boolean,
): OperationId[] {
  const { operations, values, graphs } = model;
  const isPlain = ({ operator, inputs, outputs }: Operation): boolean =>
    operator.kind === 'quantization' &&
    outputs.length === 1 &&
    outputs[0] !== NONE &&
    inputs.length > 0 &&
    inputs.every((input, port) => isInline(input) === port > 0);
  const outputs = new Set(graphs.flatMap((graph) => graph.outputs));

  const paired: OperationId[] = [];
  for (const first of candidates) {
    if (!isPlain(first) || dequantizes(first) || outputs.has(first.outputs[0])) continue;
    const seconds = values[first.outputs[0]].users.map((id) => operations[id]);
    const undoes = (second: Operation): boolean =>
      isPlain(second) && dequantizes(second) && second.graph === first.graph;
    // A pair whose result nothing reads has no edge to sit on.
    const isRead = ({ outputs: [result] }: Operation): boolean =>
      values[result].users.length > 0 || outputs.has(result);
    if (seconds.length === 0 || !seconds.every((second) => undoes(second) && isRead(second)))
      continue;
    paired.push(first.id);
    for (const { id } of seconds) paired.push(id);
  }
  return paired;
}
