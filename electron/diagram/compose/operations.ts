import { countOperations } from '../../analysis/operator-counts';
import { Fold } from '../../contract/picture/picture';
import { counted, formatBytes } from '../../contract/wording';
import { repeatsTitle, saysNothing } from '../../hierarchy/informative-names';
import type { Label } from '../../hierarchy/labels';
import type { LeafId } from '../../model/leaves';
import { NONE, innerGraphs } from '../../model/model';
import type { GraphId, Model, Operation, Value } from '../../model/model';
import { storedSize } from '../../model/tensor/derived';
import { elementCount } from '../../model/tensor/tensor';
import { formatType } from '../../model/value-type';
import { sharedOperatorOf } from '../../semantics/roles';
import type { DraftBox } from '../draft';
import { operationFoldKey } from '../folds';
import { badgeOf, operationCaption } from './captions';
import { isCounted, type Instance, type Placement, type ComposeContext } from './context';

/** Expand All stops opening calls here: functions that call functions multiply without bound. */
const MAX_BOXES_FROM_CALLS = 200_000;
const MAX_NAME_LENGTH = 24;

/** Gives a leaf a box of its own. It may be all of a `module`, and a block with a `label`. */
export function addLeaf(
  context: ComposeContext,
  id: LeafId,
  place: Placement,
  instance: Instance,
  module = '',
  label?: Label,
): number {
  const { isWeightsOnly, operations, values } = context.model;
  const shown = isWeightsOnly ? undefined : operations[id];
  const box = shown
    ? addOperation(context, shown, place.frame, instance, module, label)
    : addWeight(context, values[id], place.frame, module);
  instance.place(id, { box, shown, stacks: place.stacks });
  return box;
}

function addOperation(
  context: ComposeContext,
  operation: Operation,
  frame: number,
  instance: Instance,
  module: string,
  label: Label | undefined,
): number {
  const { id, operator, graph } = operation;
  const fold = foldOf(context, operation, instance);
  // A call of a graph in place, such as a block without gradients, says less than its module.
  const isWrapper =
    fold === Fold.closed &&
    operation.callee === NONE &&
    sharedOperatorOf(context.model, operation) === 'call';
  const isNamed = (fold === Fold.none || isWrapper) && addsTo(module, operator.name);
  return context.draft.addBox({
    kind: 'operation',
    parent: frame,
    element: { kind: 'operation', id },
    title: isNamed ? module : titleOf(operation, fold),
    details: detailsOf(context, operation, fold, isNamed && !isWrapper ? operator.name : undefined),
    tint: operator.kind,
    fold,
    foldKey: fold === Fold.none ? '' : operationFoldKey(instance.calls, id),
    operations: isCounted(context, graph, instance) ? 1 : 0,
    badge: `${weightBadge(context, operation)} ${ownBadge(operation, label)}`.trim(),
    importance: fold === Fold.open ? 2 : importanceOf(largestWeight(context, operation)),
    ...(label &&
      fold === Fold.none && { ...boxOf(label), details: label.detail ? [label.detail] : [] }),
  });
}

/** A layer's label names its fused activation already. */
function ownBadge({ badge = '' }: Operation, label: Label | undefined): string {
  return label && repeatsTitle(badge, `${label.title} ${label.detail ?? ''}`) ? '' : badge;
}

/** How a box shows a label. */
export function boxOf({
  title,
  name,
  block,
  tint,
}: Label): Partial<DraftBox> & Pick<DraftBox, 'title'> {
  return { title, name, block, tint, isFilled: tint !== undefined };
}

function addWeight(
  { draft }: ComposeContext,
  weight: Value,
  frame: number,
  nameInModule: string,
): number {
  const size = weight.tensor?.elementType ? ` · ${formatBytes(storedSize([weight.tensor]))}` : '';
  return draft.addValueBox('weight', weight, frame, {
    title: nameInModule || weight.name || '(unnamed)',
    details: [`${formatType(weight.type, 'short')}${size}`],
    tint: 'layer',
  });
}

/** The main path is the one through the most boxes, and among such, the one with the weights. */
export function importanceOf(parameters: number): number {
  return 1 + Math.min(Math.floor(Math.log10(1 + parameters)) / 4, 1);
}

function largestWeight({ model }: ComposeContext, { inputs }: Operation): number {
  const sizeOf = (id: number): number => elementCount(model.values[id]?.layout?.shape ?? []);
  return inputs.reduce((largest, id) => Math.max(largest, sizeOf(id)), 0);
}

export function describeSize(model: Model, graphs: readonly GraphId[]): string {
  const count = graphs.reduce((sum, graph) => sum + countOperations(model, graph), 0);
  return counted(count, 'operation');
}

/** A frame has room for a name that says which loop or which model of a pipeline it is. */
function titleOf({ name, operator }: Operation, fold: Fold): string {
  const isTelling = name !== '' && name.length <= MAX_NAME_LENGTH && !name.includes(operator.name);
  return fold === Fold.open && isTelling
    ? `${operator.name} ${name}`
    : operator.name || '(no operator)';
}

/** `lm_head` says more than MatMul does; `relu_2`, `relu@1` and `3` do not. */
function addsTo(module: string, operator: string): boolean {
  if (saysNothing(module)) return false;
  const lettersOf = (name: string): string => name.replace(/[\d_.@]/g, '').toLowerCase();
  return !lettersOf(operator).includes(lettersOf(module));
}

function foldOf({ view, draft }: ComposeContext, operation: Operation, instance: Instance): Fold {
  const { id, callee, subgraphs } = operation;
  if (callee === NONE && subgraphs.length === 0) return Fold.none;
  const isEndless =
    callee !== NONE &&
    (instance.functions.includes(callee) || draft.boxes.length > MAX_BOXES_FROM_CALLS);
  const chosen = view.folds[operationFoldKey(instance.calls, id)];
  return (chosen ?? (view.isAllOpen && !isEndless)) ? Fold.open : Fold.closed;
}

function detailsOf(
  context: ComposeContext,
  operation: Operation,
  fold: Fold,
  lead?: string,
): string[] {
  const { model, visibility } = context;
  const isInline = ({ id }: Value): boolean => visibility.isInline(id);
  const caption = operationCaption(model, operation, isInline, lead);
  if (fold === Fold.none) return caption;
  const inner = innerGraphs(operation);
  if (fold === Fold.closed) return [describeSize(model, inner), ...caption];
  const only = inner.length === 1 ? model.graphs[inner[0]] : undefined;
  const holds = operation.callee === NONE ? (only?.name ?? describeSize(model, inner)) : only?.tag;
  return [[...caption.slice(0, 1), holds].filter(Boolean).join(' · ')];
}

function weightBadge({ model, visibility }: ComposeContext, { inputs }: Operation): string {
  for (const id of inputs) {
    const value: Value | undefined = model.values[id];
    if (!value || value.layout || visibility.weightBehind(id) === NONE) continue;
    const badge = badgeOf(model, value, visibility);
    if (badge) return badge;
  }
  return '';
}
