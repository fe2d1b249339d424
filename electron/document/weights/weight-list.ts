import { search } from '../../analysis/search';
import { compressionOf, isLargeUncompressed } from '../../analysis/weights/compression';
import { extremesOf } from '../../analysis/weights/extremes';
import { bytesInFile, type ValueWithData } from '../../analysis/weights/stored';
import type { ElementRef } from '../../contract/element';
import type { Job } from '../../contract/job';
import type { Range } from '../../contract/lists';
import type {
  CompressionOverview,
  Extremes,
  WeightColumn,
  WeightPage,
  WeightQuery,
  WeightRow,
} from '../../contract/weights-api';
import { printable } from '../../contract/wording';
import { Hierarchy } from '../../hierarchy/hierarchy';
import { InputError } from '../../io/input-error';
import { mapJob, mapJobs } from '../../model/job';
import { cached, lazily, memoizeJob, memoizeLatest } from '../../model/memoize';
import type { Model } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { formatShape } from '../../model/value-type';
import { labelOf } from '../panels/entries';
import { layerOf, readerOf } from '../panels/layers';
import { pageOf, sortedBy, type SortKey } from '../panels/lists';
import { Shares } from './shares';
import type { Tensors } from './tensors';

type AllExtremes = ReadonlyMap<ValueWithData, Extremes | null>;

/** These fields also find a tensor's operations, whose other weights are not meant. */
const ABOUT_TYPES = /\b(dtype|rank|shape|dim|size)[:<>=]/;

/** All of a model's tensors, as a table and as a treemap. */
export class WeightList {
  private readonly model: Model;
  private readonly bytes: ReadonlyMap<ValueWithData, number | null>;
  readonly shares: Shares;
  private readonly listing = this.lister(undefined);
  private readonly listingWithExtremes = memoizeJob(() =>
    mapJob(this.readExtremes(), (extremes) => this.lister(extremes)),
  );
  private readonly compressionOf = cached((value: ValueWithData) =>
    compressionOf(this.model, value),
  );
  private readonly largeUncompressed = lazily(
    () => new Set([...this.bytes.keys()].filter((value) => isLargeUncompressed(this.model, value))),
  );

  private readonly sortKeys: Record<Exclude<WeightColumn, keyof Extremes>, SortKey<ValueWithData>> =
    {
      layer: (value) => layerOf(this.hierarchy, value) || null,
      name: ({ name }) => name,
      type: ({ tensor }) => tensor.elementType ?? null,
      shape: ({ tensor }) => `${tensor.shape.length} ${formatShape(tensor.shape)}`,
      scheme: (value) => this.compressionOf(value).scheme ?? null,
      bits: (value) => this.compressionOf(value).bitsPerElement,
      elements: ({ tensor }) => elementCount(tensor.shape),
      bytes: (value) => this.bytes.get(value) ?? null,
      user: (value) => this.userOf(value) || null,
    };

  constructor(
    private readonly hierarchy: Hierarchy,
    private readonly tensors: Tensors,
    modelName: string,
  ) {
    this.model = hierarchy.model;
    this.bytes = bytesInFile(this.model);
    this.shares = new Shares(hierarchy, this.bytes, modelName);
  }

  rows(query: WeightQuery, range: Range): WeightPage {
    return this.listing(query, range);
  }

  rowsWithExtremes(query: WeightQuery, range: Range): Job<WeightPage> {
    return mapJob(this.listingWithExtremes(), (listing) => listing(query, range));
  }

  compression(): CompressionOverview {
    const large = [...this.largeUncompressed()];
    return {
      hasCompressed: [...this.bytes.keys()].some((value) => this.compressionOf(value).scheme),
      largeUncompressed: { count: large.length, bytes: this.bytesOf(large) },
    };
  }

  /** Gives pages of the list, and keeps the latest order. */
  private lister(
    extremes: AllExtremes | undefined,
  ): (query: WeightQuery, range: Range) => WeightPage {
    const listed = memoizeLatest((query: WeightQuery) => {
      const { column, isDescending } = query.sorting;
      const keyOf: SortKey<ValueWithData> =
        column === 'min' || column === 'max' || column === 'spread'
          ? (value) => extremes?.get(value)?.[column] ?? null
          : this.sortKeys[column];
      const values = sortedBy(this.matching(query), keyOf, isDescending);
      return { values, bytes: this.bytesOf(values) };
    });
    return (query, range) => {
      const { values, bytes } = listed(query);
      const rowOf = (value: ValueWithData): WeightRow => ({
        ...this.rowOf(value),
        extremes: extremes?.get(value),
      });
      return { ...pageOf(values, range, rowOf), bytes };
    };
  }

  private *readExtremes(): Job<AllExtremes> {
    const values = [...this.bytes.keys()];
    const sizeOf = ({ tensor }: ValueWithData): number => elementCount(tensor.shape) + 1;
    const all = yield* mapJobs(values, sizeOf, (value) => this.extremesOf(value));
    return new Map(values.map((value, i) => [value, all[i]]));
  }

  /** One weight that cannot be read leaves the others their figures. */
  private *extremesOf({ id }: ValueWithData): Job<Extremes | null> {
    try {
      const forms = this.tensors.factsOf(id);
      const facts = forms.find(({ form }) => form === 'dequantized') ?? forms.at(0);
      if (!facts || facts.content === 'text') return null;
      return yield* this.tensors.read(facts, undefined, (tensor) =>
        extremesOf(tensor, facts.channelAxis),
      );
    } catch (error) {
      if (error instanceof InputError) return null;
      throw error;
    }
  }

  private bytesOf(values: readonly ValueWithData[]): number {
    return values.reduce((sum, value) => sum + (this.bytes.get(value) ?? 0), 0);
  }

  private matching(query: WeightQuery): ValueWithData[] {
    const { filter, within, onlyLargeUncompressed } = query;
    const candidates = onlyLargeUncompressed ? this.largeUncompressed() : this.bytes.keys();
    let values = [...candidates].filter((value) => this.shares.holds(within, value));
    if (filter.trim() !== '') {
      const found = this.foundBy(filter);
      values = values.filter(({ id }) => found.has(id));
    }
    return values;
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
      layer: layerOf(this.hierarchy, value),
      error: tensor.error,
    };
  }

  private userOf(value: ValueWithData): string {
    const reader = readerOf(this.hierarchy, value);
    return reader === undefined ? '' : this.model.operations[reader].operator.name;
  }
}
