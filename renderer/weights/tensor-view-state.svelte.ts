import type { Slice, TensorFacts } from '$contract/weights-api';

const TENSOR_VIEWS = { values: 'Values', map: 'Heat map', channels: 'Channels' } as const;

export type TensorView = keyof typeof TENSOR_VIEWS;

/** How one weight is being looked at. The inspector and the enlarged view share it. */
export class TensorViewState {
  view = $state<TensorView>('values');
  /** The chosen channel axis; undefined for the tensor's default. */
  axis = $state<number>();
  slice = $state.raw<Slice>([]);

  private chosenForm = $state<TensorFacts['form']>();

  constructor(readonly forms: readonly TensorFacts[]) {}

  get form(): TensorFacts['form'] {
    return this.tensor.form;
  }

  /** Codes that are packed into bytes have another shape than the numbers they stand for. */
  set form(form: TensorFacts['form']) {
    const before = this.tensor.shape.join();
    this.chosenForm = form;
    if (this.tensor.shape.join() !== before) [this.slice, this.axis] = [[], undefined];
  }

  get tensor(): TensorFacts {
    return this.forms.find(({ form }) => form === this.chosenForm) ?? this.forms[0];
  }

  get channelAxis(): number {
    return this.axis ?? this.tensor.channelAxis;
  }

  get isEmpty(): boolean {
    return this.tensor.shape.includes(0);
  }

  get views(): Partial<Record<TensorView, string>> {
    return this.tensor.content === 'text' ? { values: TENSOR_VIEWS.values } : TENSOR_VIEWS;
  }
}
