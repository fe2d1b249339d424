// Settings that two paired operations spell differently, and that come to the same.
import { isDeepStrictEqual } from 'node:util';
import type { AttributeValue } from '../../model/attribute';
import { cached } from '../../model/memoize';
import type { Operation } from '../../model/model';
import { unlessUnknown } from '../../semantics/errors';
import { Node, type Argument, type Slot } from '../../semantics/node';
import {
  RESHAPES,
  REDUCTIONS,
  SHARED_OPERATORS,
  each,
  type SharedOperator,
} from '../../semantics/operators';
import { operandAt } from '../../semantics/roles';
import { plainSetting } from '../../semantics/settings';
import { AFTER, BEFORE, both, type Both, type SideIndex } from './both';
import { familyOf } from './families';
import type { Pairing } from './pairing';
import { haveEqualShapes, rankOf } from './sizes';

/** An attribute, or an input's position, as each operation has it. */
export type Spellings = Both<Argument | undefined>;

const SHAPERS = [...RESHAPES, 'expand', 'tile', 'split'] as const;

/** The settings that do nothing but give the results their shapes. */
const SIZING: Partial<Record<SharedOperator, readonly string[]>> = {
  ...Object.fromEntries(SHAPERS.map((name) => [name, SHARED_OPERATORS[name].settings])),
  fill: ['shape'],
  slice: ['ends', 'sizes'],
};

/** The operand whose axes an operator's `axis` or `axes` counts, from its end if negative. */
const INDEXED: Partial<Record<SharedOperator, string>> = {
  concat: 'values',
  ...each(['softmax', 'logSoftmax', 'layerNorm', 'rmsNorm', 'split', 'slice', 'squeeze'], 'x'),
  ...each(['gather', 'gatherElements', 'argMax', 'argMin', 'cumSum', 'cumProd', 'topK'], 'x'),
  ...each(REDUCTIONS, 'x'),
};

/** These say how an operator keeps its operands, which another operator does in another way. */
const STORAGE =
  /(Scale|ZeroPoint|Axis|Bits|Features)$|^(blockSize|weightLayout|transposeB|filters|type)$/;

/** A native node that notes the arguments which a role's source looks at. */
class Recorder extends Node {
  readonly seen = new Set<Argument>();

  override find(slot: Slot): readonly Argument[] {
    const found = super.find(slot);
    for (const argument of found) this.seen.add(argument);
    return found;
  }
}

export class Settings {
  /** Each changed argument asks for its role, and an operation may have thousands. */
  private readonly argumentsByRole = both((side) =>
    cached((role: string) => unlessUnknown(() => this.nodes[side].find(role)) ?? null),
  );

  private constructor(
    private readonly pairing: Pairing,
    private readonly nodes: Both<Node>,
    private readonly operators: Both<SharedOperator>,
  ) {}

  /** Undefined unless the two operations have one meaning. */
  static of(pairing: Pairing, operations: Both<Operation>): Settings | undefined {
    const [before, after] = both((side) => pairing.sides[side].nodeOf(operations[side]));
    if (!before?.meaning || !after?.meaning) return undefined;
    const operators = [before.meaning.operator, after.meaning.operator] as const;
    if (familyOf(operators[BEFORE]) !== familyOf(operators[AFTER])) return undefined;
    return new Settings(pairing, [before, after], operators);
  }

  /** Whether it is certain that what differs between these arguments has no effect. */
  areEquivalent(spellings: Spellings): boolean {
    const role = this.roleOf(spellings);
    if (role && this.isSetting(role) && this.agreeOn(role) && this.agreeOnImplied()) return true;
    const onlySize = spellings.every(
      (spelling, side) => spelling === undefined || this.onlySizes(side as SideIndex, spelling),
    );
    return onlySize && this.giveEqualShapes();
  }

  /** Whether both only give their operand another shape, and that is the same. */
  reshapeAlike(): boolean {
    const haveOneResult = this.nodes.every(({ outputCount }) => outputCount === 1);
    return (
      familyOf(this.operators[BEFORE]) === 'reshape' && haveOneResult && this.giveEqualShapes()
    );
  }

  /** Whether the two operators are spellings of one, with the same settings. */
  areSynonymous(): boolean {
    const { nodes, operators } = this;
    return (
      operators[BEFORE] === operators[AFTER] &&
      nodes.every(({ operation }) => operation.operator.isFullyMapped) &&
      this.roles.every((role) => !this.isSetting(role) || this.agreeOn(role))
    );
  }

  /** Whether these arguments only say how operands are stored, or are not in the shared operator. */
  isOfStorage(spellings: Spellings): boolean {
    const role = this.roleOf(spellings);
    if (role !== undefined) return STORAGE.test(role);
    return spellings.every(
      (spelling, side) =>
        typeof spelling !== 'object' && !this.isOperand(side as SideIndex, spelling),
    );
  }

  /** The role that these arguments play, each on its own. */
  roleOf(spellings: Spellings): string | undefined {
    const plays = (role: string): boolean =>
      spellings.every((spelling, side) => {
        const found = this.find(side as SideIndex, role);
        return spelling === undefined || (found?.length === 1 && found[0] === spelling);
      });
    return this.roles.find(plays);
  }

  private get roles(): string[] {
    return this.nodes.flatMap(({ meaning }) => [...(meaning?.roles.keys() ?? [])]);
  }

  private find(side: SideIndex, role: string): readonly Argument[] | undefined {
    return this.argumentsByRole[side](role) ?? undefined;
  }

  private isSetting(role: string): boolean {
    return this.operators.every((operator) => SHARED_OPERATORS[operator].settings.includes(role));
  }

  private isOperand(side: SideIndex, spelling: Argument | undefined): boolean {
    return typeof spelling === 'number' && operandAt(this.nodes[side], spelling) !== undefined;
  }

  private agreeOn(role: string): boolean {
    const { nodes } = this;
    // The type of an input may become that of the result.
    const [type, newType] = both(
      (side) => unlessUnknown(() => nodes[side].value(role))?.layout?.elementType,
    );
    if (type && newType && type !== newType) return false;
    if (nodes.some((node) => unlessUnknown(() => node.value(role))?.isOverridable)) return false;

    const [before, after] = both((side) => unlessUnknown(() => plainSetting(nodes[side], role)));
    if (before === undefined || after === undefined) return false;
    if (isDeepStrictEqual(before, after)) return true;
    if (role !== 'axis' && role !== 'axes') return false;
    return this.areSameAxes([before, after]);
  }

  /** A setting that the mapping works out has no argument of its own that would show a change. */
  private agreeOnImplied(): boolean {
    const isImplied = (role: string): boolean =>
      both((side) => this.find(side, role) ?? [])
        .flat()
        .every((found) => typeof found === 'object' && !('name' in found));
    const isFormal = (role: string): boolean => role === 'matrices' || STORAGE.test(role);
    return this.roles.every(
      (role) => !this.isSetting(role) || isFormal(role) || !isImplied(role) || this.agreeOn(role),
    );
  }

  private areSameAxes(settings: Both<AttributeValue | null>): boolean {
    const role = INDEXED[this.operators[BEFORE]];
    const [before, after] = both((side) => [settings[side]].flat());
    if (!role || before.length !== after.length) return false;
    return before.every((axis, at) => {
      const other = after[at];
      if (typeof axis !== 'number' || typeof other !== 'number') return false;
      if (axis < 0 === other < 0) return axis === other;
      const side = axis < 0 ? BEFORE : AFTER;
      const operand = unlessUnknown(() => this.nodes[side].value(role));
      return Math.abs(axis - other) === rankOf(this.pairing, side, operand);
    });
  }

  private onlySizes(side: SideIndex, spelling: Argument): boolean {
    const { site, meaning } = this.nodes[side];
    const recorder = new Recorder(site);
    for (const role of SIZING[this.operators[side]] ?? []) {
      unlessUnknown(() => meaning?.roles.get(role)?.(recorder));
    }
    return recorder.seen.has(spelling) && !this.isOperand(side, spelling);
  }

  private giveEqualShapes(): boolean {
    const { pairing, nodes } = this;
    const results = both((side) =>
      nodes[side].operation.outputs.map((id) => pairing.model(side).values[id]),
    );
    const ports = this.operators[BEFORE] === 'split' ? [...results[BEFORE].keys()] : [0];
    return ports.every((port) =>
      haveEqualShapes(
        pairing,
        both((side) => results[side][port]),
      ),
    );
  }
}
