import { search } from '../../analysis/search';
import { compressionOf, isLargeUncompressed } from '../../analysis/weights/compression';
import { bytesInFile, type ValueWithData } from '../../analysis/weights/stored';
import type { ElementRef } from '../../contract/element';
import type { Page, Range } from '../../contract/lists';
import type {
  CompressionOverview,
  WeightColumn,
  WeightQuery,
  WeightRow,
} from '../../contract/weights-api';
import { printable } from '../../contract/wording';
import { Hierarchy } from '../../hierarchy/hierarchy';
import { cached, lazily, memoizeLatest } from '../../model/memoize';
import type { Model } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { formatShape } from '../../model/value-type';
import { labelOf } from '../panels/entries';
import { pageOf, sortedBy, type SortKey } from '../panels/lists';
import { Shares } from './shares';

/** These fields also find a tensor's operations, whose other weights are not meant. */
const ABOUT_TYPES = /\b(dtype|rank|shape|dim|size)[:<>=]/;

/** All of a model's tensors, as a table and as a treemap. */
export class WeightList {
  private readonly model: Model;
  private readonly bytes: ReadonlyMap<ValueWithData, number | null>;
  readonly shares: Shares;
  private readonly listing = memoizeLatest((query: WeightQuery) => {
    const values = this.matching(query);
    return { values, bytes: this.bytesOf(values) };
  });
  private readonly compressionOf = cached((value: ValueWithData) =>
    compressionOf(this.model, value),
  );
  private readonly largeUncompressed = lazily(
    () => new Set([...this.bytes.keys()].filter((value) => isLargeUncompressed(this.model, value))),
  );

  private readonly sortKeys: Record<WeightColumn, SortKey<ValueWithData>> = {
    name: ({ name }) => name,
    type: ({ tensor }) => tensor.elementType ?? null,
    shape: ({ tensor }) => `${tensor.shape.length} ${formatShape(tensor.shape)}`,
    scheme: (value) => this.compressionOf(value).scheme ?? null,
    bits: (value) => this.compressionOf(value).bitsPerElement,
    elements: ({ tensor }) => elementCount(tensor.shape),
    bytes: (value) => this.bytes.get(value) ?? null,
    user: (value) => this.userOf(value) || null,
  };

  constructor(hierarchy: Hierarchy, modelName: string) {
    this.model = hierarchy.model;
    this.bytes = bytesInFile(this.model);
    this.shares = new Shares(hierarchy, this.bytes, modelName);
  }

  rows(query: WeightQuery, range: Range): Page<WeightRow> & { bytes: number } {
    const { values, bytes } = this.listing(query);
    return { ...pageOf(values, range, (value) => this.rowOf(value)), bytes };
  }

  compression(): CompressionOverview {
    const large = [...this.largeUncompressed()];
    return {
      hasCompressed: [...this.bytes.keys()].some((value) => this.compressionOf(value).scheme),
      largeUncompressed: { count: large.length, bytes: this.bytesOf(large) },
    };
  }

  private bytesOf(values: readonly ValueWithData[]): number {
    return values.reduce((sum, value) => sum + (this.bytes.get(value) ?? 0), 0);
  }

  private matching(query: WeightQuery): ValueWithData[] {
    const { filter, within, sorting, onlyLargeUncompressed } = query;
    const candidates = onlyLargeUncompressed ? this.largeUncompressed() : this.bytes.keys();
    let values = [...candidates].filter((value) => this.shares.holds(within, value));
    if (filter.trim() !== '') {
      const found = this.foundBy(filter);
      values = values.filter(({ id }) => found.has(id));
    }
    return sortedBy(values, this.sortKeys[sorting.column], sorting.isDescending);
  }

  /** An operation or a block that matches stands for its inputs, so that `op:Conv` lists their weights. */
  private foundBy(text: string): Set<number> {
    const valuesOf = (element: ElementRef): readonly number[] =>
      element.kind === 'value'
        ? [element.id]
        : Hierarchy.of(this.model)
            .leavesOf(element)
            .flatMap((id) => this.model.operations[id].inputs);
    return new Set(
      search(this.model, { text: ABOUT_TYPES.test(text) ? `is:value ${text}` : text }).flatMap(
        valuesOf,
      ),
    );
  }

  private rowOf(value: ValueWithData): WeightRow {
    const { id, name, tensor } = value;
    const { scheme = '', bitsPerElement: bits } = this.compressionOf(value);
    return {
      element: { kind: 'value', id },
      name: labelOf(name),
      type: tensor.elementType ?? 'unknown',
      shape: formatShape(tensor.shape),
      elements: elementCount(tensor.shape),
      bytes: this.bytes.get(value) ?? null,
      scheme,
      bits,
      isLargeUncompressed: this.largeUncompressed().has(value),
      user:
        printable(this.userOf(value)) +
        (value.users.length > 1 ? ` +${value.users.length - 1}` : ''),
      error: tensor.error,
    };
  }

  private userOf({ users }: ValueWithData): string {
    const user = users.length > 0 ? this.model.operations[users[0]] : undefined;
    return user?.operator.name ?? '';
  }
}
