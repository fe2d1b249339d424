import type { AttributeValue } from '../../model/attribute';
import type { Operation } from '../../model/model';

/** The names that the oldest layers have for these settings. */
const OLD_NAMES: Partial<Record<string, string>> = {
  kernel_size: 'kernelsize',
  batch_size: 'batchsize',
  crop_size: 'cropsize',
};

/** A layer's settings as it states them, in any generation. A number that is not known is NaN. */
export class Settings {
  constructor(private readonly operation: Operation) {}

  get(name: string): AttributeValue | undefined {
    const names = [name, OLD_NAMES[name], `transform_param.${name}`];
    return this.operation.attributes.find((each) => names.includes(each.name))?.value;
  }

  numbers(name: string): number[] {
    return [this.get(name) ?? []].flat().map(Number);
  }

  number(name: string, usual = NaN): number {
    return Number(this.get(name) ?? usual);
  }

  /** One for each spatial axis, from `NAME_h` and `NAME_w`, a list, or one number for all. */
  byAxis(name: 'kernel' | 'stride' | 'pad' | 'dilation', axes: number): number[] {
    const usual = { kernel: NaN, stride: 1, pad: 0, dilation: 1 }[name];
    const sides = [`${name}_h`, `${name}_w`];
    const listed = sides.some((side) => this.get(side) !== undefined)
      ? sides.map((side) => this.number(side, usual))
      : this.numbers(name === 'kernel' ? 'kernel_size' : name);
    if (listed.length === axes) return listed;
    return new Array<number>(axes).fill(listed.length > 1 ? NaN : (listed[0] ?? usual));
  }
}
