import { formatFigure, sumOf, type Figure } from '../../analysis/bounds';
import { parametersIn } from '../../analysis/cost/function-weights';
import type { OperatorKind } from '../../contract/operator-kind';
import { Fold } from '../../contract/picture/picture';
import { counted, formatParameters } from '../../contract/wording';
import { isGroup, sizeOf, type Group, type Item } from '../../hierarchy/group';
import type { Grouping } from '../../hierarchy/grouping';
import type { Label } from '../../hierarchy/labels';
import { mainKindOf } from '../../hierarchy/naming';
import { isPause, type Job } from '../../model/job';
import { memoized } from '../../model/memoize';
import type { OperationId } from '../../model/model';
import type { DraftStack } from '../draft';
import type { Folds } from '../folds';
import { isCounted, progressOf } from './context';
import type { Instance, Placement, Endpoint, ComposeContext } from './context';
import { addLeaf, boxOf, importanceOf } from './operations';

/** A closed group's colour and parameters take a walk through it, which no redrawing repeats. */
const summariesIn = memoized((grouping: Grouping) =>
  memoized((group: Group): { tint: OperatorKind; parameters: Figure } => ({
    tint: mainKindOf(grouping.order, sampleOf(group)),
    parameters: sumOf(parametersIn(grouping.model, grouping.graph.id), grouping.leavesIn(group)),
  })),
);

/** Gives the items of one graph their boxes, and each leaf its endpoint. */
export class GroupComposer {
  private readonly grouping: Grouping;

  constructor(
    private readonly context: ComposeContext,
    private readonly folds: Folds,
    private readonly instance: Instance,
  ) {
    this.grouping = folds.grouping;
    for (const id of this.grouping.order.loopHeads) instance.addReader(id);
  }

  /** Adds what a group holds, or the whole graph does. */
  *addInside(group: Group | undefined, place: Placement): Job<void> {
    for (const item of this.grouping.levels.itemsOf(group)) yield* this.addItem(item, place);
    for (const id of this.extrasAmong(() => this.grouping.hidden.directlyIn(group))) {
      addLeaf(this.context, id, place, this.instance);
    }
  }

  *addGroup(group: Group, place: Placement, isOpen: boolean): Job<number> {
    const { context, grouping, folds } = this;
    const { isWeightsOnly } = context.model;
    const isStack = group.kind === 'stack';
    const isUnrolled = isStack && isOpen && folds.isUnrolled(group);
    const extras = this.extrasAmong(() => grouping.hidden.within(group));
    const { tint, parameters } = isOpen ? {} : summariesIn(grouping)(group);
    const label = grouping.labels.of(group);
    const box = context.draft.addBox({
      kind: 'group',
      parent: place.frame,
      element: grouping.elementOf(group),
      ...boxOf(label),
      title: isStack ? `${label.title} ×${group.parts.length}` : label.title,
      details: detailsOf(group, label, isWeightsOnly ? 'tensor' : 'op', parameters),
      tint: label.tint ?? tint,
      fold: isOpen ? Fold.open : Fold.closed,
      foldKey: folds.keyOf(group),
      operations:
        !isWeightsOnly && isCounted(context, grouping.graph.id, this.instance)
          ? sizeOf(group) + extras.length
          : 0,
      repeat: isStack && !isUnrolled ? group.parts.length : 1,
      differs: isStack && grouping.differencesOf(group).odd.size > 0,
      importance: parameters ? importanceOf(parameters.amount) : 2,
      stack: isStack && isOpen ? this.stateOf(group, isUnrolled) : undefined,
    });

    const inside = { frame: box, stacks: place.stacks };
    if (!isOpen) this.cover(group, extras, { box, stacks: place.stacks });
    else if (isUnrolled) yield* this.addMembers(group, inside);
    else if (isStack) yield* this.addOneMember(group, extras, inside);
    else yield* this.addInside(group, inside);
    return box;
  }

  private *addItem(item: Item, place: Placement): Job<number> {
    if (isPause(this.context.draft.boxes.length)) yield progressOf(this.context);
    if (isGroup(item)) return yield* this.addGroup(item, place, this.folds.isOpen(item));
    return addLeaf(
      this.context,
      this.grouping.order.leaves[item.start],
      place,
      this.instance,
      item.name,
      this.grouping.blocks.of(item) && this.grouping.labels.of(item),
    );
  }

  private cover(group: Group, extras: readonly OperationId[], endpoint: Endpoint): void {
    const { grouping, instance } = this;
    instance.cover(grouping.graph.id, {
      start: group.start,
      end: group.end,
      endpointAt: () => endpoint,
    });
    for (const id of grouping.boundaryOf(group)) instance.addReader(id);
    for (const id of extras) instance.place(id, endpoint);
  }

  private *addMembers(stack: Group, place: Placement): Job<void> {
    const { odd } = this.grouping.differencesOf(stack);
    for (const [index, member] of this.grouping.levels.itemsOf(stack).entries()) {
      const box = yield* this.addItem(member, place);
      if (odd.has(index)) this.context.draft.boxes[box].differs = true;
    }
  }

  /** Each box of that member also stands for what the other members have in its place. */
  private *addOneMember(stack: Group, extras: readonly OperationId[], outer: Placement): Job<void> {
    const { grouping, instance } = this;
    const { order, graph } = grouping;
    const shown = grouping.levels.itemsOf(stack)[this.folds.memberOf(stack)];
    const stacks = [...outer.stacks, stack];
    const place = { frame: outer.frame, stacks };
    const whole: Endpoint = { box: outer.frame, stacks, hiddenIn: stack };
    const endpointInShown = (offset: number): Endpoint =>
      instance.endpointOf(order.leaves[shown.start + offset]) ?? whole;
    const endpointAt = (step: number): Endpoint => {
      const offset = (step - stack.start) % sizeOf(shown);
      const endpoint = endpointInShown(offset);
      const twin = endpoint.standIn?.twin ?? order.operationAt(shown.start + offset);
      return { ...endpoint, hiddenIn: stack, standIn: { frame: outer.frame, twin } };
    };

    for (const id of extras) instance.place(id, whole);
    for (const id of grouping.boundaryOf(stack)) instance.addReader(id);
    instance.cover(graph.id, { start: stack.start, end: shown.start, endpointAt });
    if (isGroup(shown)) yield* this.addInside(shown, place);
    else yield* this.addItem(shown, place);
    instance.cover(graph.id, { start: shown.end, end: stack.end, endpointAt });
    for (const offset of grouping.differencesOf(stack).offsets) {
      this.context.draft.boxes[endpointInShown(offset).box].differs = true;
    }
  }

  private stateOf(stack: Group, isUnrolled: boolean): DraftStack {
    const { grouping } = this;
    const { odd } = grouping.differencesOf(stack);
    const member = this.folds.memberOf(stack);
    return {
      count: stack.parts.length,
      isUnrolled,
      member,
      labels: isUnrolled ? [] : grouping.names.ofMembers(stack),
      isOdd: odd.has(member),
      hasOddMembers: odd.size > 0,
    };
  }

  /** The operations that are hidden by default but that this view draws. */
  private extrasAmong(hidden: () => readonly OperationId[]): OperationId[] {
    const { visibility } = this.context;
    return visibility.extras.length > 0 ? hidden().filter((id) => visibility.isDrawn(id)) : [];
  }
}

function sampleOf(group: Group): Item {
  return group.kind === 'stack' ? group.parts[0] : group;
}

/** A block's own numbers say more than a count of its operations, and a small one needs no line. */
function detailsOf(
  group: Group,
  { block, detail }: Label,
  noun: string,
  parameters: Figure | undefined,
): string[] {
  const isStack = group.kind === 'stack';
  if (block && !detail) return [];
  const size = detail ?? `${counted(sizeOf(sampleOf(group)), noun)}${isStack ? ' each' : ''}`;
  const weight =
    !block &&
    parameters?.amount &&
    `${formatFigure(parameters, formatParameters)} params${isStack ? ' in all' : ''}`;
  return [[group.isParallel && 'parallel', size, weight].filter(Boolean).join(' · ')];
}
