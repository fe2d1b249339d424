import { formatFigure, type Figure } from '../../analysis/bounds';
import { Fold } from '../../contract/picture/picture';
import { counted, formatCompact } from '../../contract/wording';
import type { OperationId } from '../../model/model';
import type { Folds } from '../folds';
import { isGroup, sizeOf, type Group, type Item } from '../grouping/group';
import { mainOperators } from '../grouping/names';
import type { Outline } from '../grouping/outline';
import type { SceneStack } from '../scene';
import { Tuck } from '../tuck';
import { addOperation, importanceOf } from './operations';
import { isCounted, type Instance, type Place, type Spot, type Stage } from './stage';

/** Gives the items of one graph's outline their boxes, and each operation its spot. */
export class GroupComposer {
  private readonly outline: Outline;
  /** The view draws some operations that are usually tucked away. */
  private readonly hasExtras: boolean;

  constructor(
    private readonly stage: Stage,
    private readonly folds: Folds,
    private readonly instance: Instance,
  ) {
    this.outline = folds.outline;
    const { tucks, grouping } = stage;
    const { usual } = grouping.tucking;
    this.hasExtras = this.outline.graph.operations.some((id) => tucks[id] !== usual[id]);
  }

  /** Adds what a group holds, or the whole graph does. */
  addInside(group: Group | undefined, place: Place): void {
    const { operations } = this.stage.grouping.model;
    for (const item of this.outline.levels.itemsOf(group)) this.addItem(item, place);
    if (!this.hasExtras) return;
    for (const id of this.drawn(this.outline.homes.residentsOf(group))) {
      addOperation(this.stage, operations[id], place, this.instance);
    }
  }

  addGroup(group: Group, place: Place, isOpen: boolean): number {
    const { stage, outline, folds } = this;
    const { isModuleTree } = outline.levels;
    const isStack = group.kind === 'stack';
    const isUnrolled = isStack && isOpen && folds.isUnrolled(group);
    const extras = this.extrasIn(group);
    const parameters = isOpen ? undefined : outline.parametersIn(group);
    const box = stage.scene.addBox({
      kind: 'group',
      parent: place.frame,
      element: stage.grouping.elementOf(outline, group),
      title: titleOf(outline, group),
      details: [describe(group, isModuleTree ? 'tensor' : 'op', parameters)],
      tint: isOpen ? 'other' : mainOperators(outline.operationsIn(sampleOf(group)))[0].kind,
      fold: isOpen ? Fold.open : Fold.closed,
      foldKey: folds.keyOf(group),
      operations:
        !isModuleTree && isCounted(stage, outline.graph.id, this.instance)
          ? sizeOf(group) + extras.length
          : 0,
      repeat: isStack && !isUnrolled ? group.parts.length : 1,
      differs: isStack && outline.differencesOf(group).odd.size > 0,
      importance: parameters ? importanceOf(parameters.amount) : 2,
      stack: isStack && isOpen ? this.stateOf(group, isUnrolled) : undefined,
    });

    const inside = { frame: box, stacks: place.stacks };
    if (!isOpen) this.cover(group, extras, { box, stacks: place.stacks });
    else if (isUnrolled) this.addMembers(group, inside);
    else if (isStack) this.addOneMember(group, extras, inside);
    else this.addInside(group, inside);
    return box;
  }

  private addItem(item: Item, place: Place): number {
    if (isGroup(item)) return this.addGroup(item, place, this.folds.isOpen(item));
    const operation = this.outline.levels.flow.operations[item.start];
    return addOperation(this.stage, operation, place, this.instance, item.name);
  }

  private cover({ start, end }: Group, extras: readonly OperationId[], spot: Spot): void {
    const { operations } = this.outline.levels.flow;
    for (let step = start; step < end; step++)
      this.instance.operations.set(operations[step].id, spot);
    for (const id of extras) this.instance.operations.set(id, spot);
  }

  private addMembers(stack: Group, place: Place): void {
    const { odd } = this.outline.differencesOf(stack);
    this.outline.levels.itemsOf(stack).forEach((member, index) => {
      const box = this.addItem(member, place);
      if (odd.has(index)) this.stage.scene.boxes[box].differs = true;
    });
  }

  /** Each box of that member also stands for what the other members have in its place. */
  private addOneMember(stack: Group, extras: readonly OperationId[], outer: Place): void {
    const { outline, instance } = this;
    const { operations } = outline.levels.flow;
    const members = outline.levels.itemsOf(stack);
    const shown = members[this.folds.memberOf(stack)];
    const stacks = [...outer.stacks, stack];
    const place = { frame: outer.frame, stacks };
    const whole: Spot = { box: outer.frame, stacks, hiddenIn: stack };
    for (const id of extras) instance.operations.set(id, whole);
    if (isGroup(shown)) this.addInside(shown, place);
    else this.addItem(shown, place);

    const spots = outline.operationsIn(shown).map(({ id }) => instance.operations.get(id) ?? whole);
    const standIns = spots.map((spot, offset): Spot => {
      const twin = spot.standIn?.twin ?? operations[shown.start + offset];
      return { ...spot, hiddenIn: stack, standIn: { frame: outer.frame, twin } };
    });
    for (const { start } of members.filter((member) => member !== shown)) {
      standIns.forEach((spot, offset) =>
        instance.operations.set(operations[start + offset].id, spot),
      );
    }
    for (const offset of outline.differencesOf(stack).offsets) {
      this.stage.scene.boxes[spots[offset].box].differs = true;
    }
  }

  private stateOf(stack: Group, isUnrolled: boolean): SceneStack {
    const { outline } = this;
    const { odd } = outline.differencesOf(stack);
    const member = this.folds.memberOf(stack);
    return {
      count: stack.parts.length,
      isUnrolled,
      member,
      labels: isUnrolled ? [] : outline.names.ofMembers(stack),
      isOdd: odd.has(member),
      hasOddMembers: odd.size > 0,
    };
  }

  private extrasIn(group: Group): OperationId[] {
    return this.hasExtras ? this.drawn(this.outline.homes.tuckedIn(group)) : [];
  }

  private drawn(operations: readonly OperationId[]): OperationId[] {
    return operations.filter((id) => this.stage.tucks[id] === Tuck.drawn);
  }
}

function titleOf(outline: Outline, group: Group): string {
  const name = outline.names.of(group);
  return group.kind === 'stack' ? `${name} ×${group.parts.length}` : name;
}

function sampleOf(group: Group): Item {
  return group.kind === 'stack' ? group.parts[0] : group;
}

function describe(group: Group, noun: string, parameters: Figure | undefined): string {
  const isStack = group.kind === 'stack';
  const size = `${counted(sizeOf(sampleOf(group)), noun)}${isStack ? ' each' : ''}`;
  const weight =
    parameters?.amount &&
    `${formatFigure(parameters, formatCompact)} params${isStack ? ' in all' : ''}`;
  return [group.isParallel && 'parallel', size, weight].filter(Boolean).join(' · ');
}
