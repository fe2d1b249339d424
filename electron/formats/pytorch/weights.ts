// All the tensors of a model, with what each adds to the bytes and the parameters of the others.
import type { Fact } from '../../model/properties';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import type { Weight } from './tensors';
import { Sharing } from './views';

export class Weights {
  /** In the order given. */
  readonly tensors: readonly Tensor[];
  private readonly sharing: Sharing;

  constructor(weights: readonly Weight[]) {
    this.sharing = new Sharing(weights.flatMap(({ view }) => view ?? []));
    this.tensors = weights.map(({ tensor }) => {
      const share = this.sharing.of(tensor);
      return share ? { ...tensor, ownBytes: share.bytes } : tensor;
    });
  }

  /** The parameters of a tensor that repeats elements, or has some in common with another. */
  countIn(tensor: Tensor): number | undefined {
    const elements = this.sharing.of(tensor)?.elements;
    return elements === elementCount(tensor.shape) ? undefined : elements;
  }

  get facts(): Fact[] {
    return [['Stored, but in no tensor', this.sharing.unused]];
  }
}
