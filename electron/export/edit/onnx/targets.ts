// Writes the new targets of repaired reshapes.
import type { Repair } from '../../../analysis/resizing/tracker';
import type { NodeProto, TensorProto } from '../../../formats/onnx/messages';
import { AttributeType } from '../../../formats/onnx/messages';
import { elementTypeCode } from '../../../formats/onnx/types';
import type { Value } from '../../../model/model';
import { isSame, loneAtom, textOf } from '../../../model/sizes/expression';
import type { Atom, Size, Term } from '../../../model/sizes/expression';
import type { Shape } from '../../../semantics/facts';
import type { Draft } from '../../protobuf/encode';

/** A size that no operation can compute from the inputs' shapes. */
export class NotComputable extends Error {}

/** Constants, and where those cannot say it, the nodes that compute a shape from the inputs'. */
export class Targets {
  readonly initializer: Draft<TensorProto>[] = [];
  /** They read only inputs and constants, so they can come first in the main graph. */
  readonly node: Draft<NodeProto>[] = [];
  private readonly made = new Map<string, string>();

  /** Up to IR 3 a weight must be an input too, so there `hasInitializers` is false. */
  constructor(
    private readonly inputs: ReadonlyMap<Value, Shape>,
    private readonly taken: Set<string>,
    private readonly hasInitializers: boolean,
  ) {}

  /** The name of a repair's target. With `copiesZeros`, a 0 in that stands for the input's size. */
  of({ from, to }: Repair): { name: string; copiesZeros: boolean } {
    const open = to.filter((size) => typeof size !== 'number');
    const copiesZeros = open.length > 1 && !to.includes(0);
    const sizes = to.map((size, axis) =>
      copiesZeros && typeof size !== 'number' && isSame(size, from[axis] ?? null) ? 0 : size,
    );
    const last = to.includes(0) ? -1 : sizes.findLastIndex((size) => typeof size !== 'number');
    const target = last < 0 ? sizes : sizes.with(last, -1);
    const name = target.every((size) => typeof size === 'number')
      ? this.constant(target)
      : this.apply(
          'Concat',
          target.map((size) => this.size(size)),
          [{ name: 'axis', i: 0, type: AttributeType.INT }],
        );
    return { name, copiesZeros: copiesZeros && target.includes(0) };
  }

  private size(size: Size): string {
    if (size === null) throw new NotComputable();
    if (typeof size === 'number') return this.constant([size]);
    return size.terms.map((term) => this.term(term)).reduce((a, b) => this.apply('Add', [a, b]));
  }

  private term({ coefficient, atoms }: Term): string {
    const factors = atoms.map((atom) => this.atom(atom));
    if (coefficient !== 1 || atoms.length === 0) factors.push(this.constant([coefficient]));
    return factors.reduce((a, b) => this.apply('Mul', [a, b]));
  }

  private atom({ kind, text, operands }: Atom): string {
    if (kind === 'floor') {
      return this.apply('Div', [this.size(operands[0]), this.size(operands[1])]);
    }
    for (const [{ name }, shape] of this.inputs) {
      const axis = shape.findIndex((size) => loneAtom(size) && textOf(size) === text);
      if (axis >= 0)
        return this.apply('Gather', [this.apply('Shape', [name]), this.constant([axis])]);
    }
    throw new NotComputable();
  }

  private constant(sizes: readonly number[]): string {
    return this.once(`shape_${sizes.join('_')}`.replaceAll('-1', 'any'), '', (name) => {
      const rawData = Buffer.from(BigInt64Array.from(sizes, BigInt).buffer);
      const tensor = { dims: [sizes.length], dataType: elementTypeCode('int64'), name, rawData };
      const attribute = [{ name: 'value', t: tensor, type: AttributeType.TENSOR }];
      if (this.hasInitializers) this.initializer.push(tensor);
      else this.node.push({ output: [name], opType: 'Constant', attribute });
    });
  }

  private apply(
    opType: string,
    input: string[],
    attribute?: Draft<NodeProto>['attribute'],
  ): string {
    return this.once(`shape_${opType.toLowerCase()}`, JSON.stringify(input), (name) =>
      this.node.push({ input, output: [name], opType, attribute }),
    );
  }

  /** Makes each value once, under a name that is free. */
  private once(stem: string, key: string, make: (name: string) => void): string {
    let name = this.made.get(stem + key);
    if (name !== undefined) return name;
    name = stem;
    for (let i = 1; this.taken.has(name); i++) name = `${stem}.${i}`;
    this.taken.add(name);
    this.made.set(stem + key, name);
    make(name);
    return name;
  }
}
