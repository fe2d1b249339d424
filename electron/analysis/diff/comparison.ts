import type { SummarySection } from '../../contract/changes-api';
import type { Job } from '../../contract/job';
import { counted } from '../../contract/wording';
import { InputError } from '../../io/input-error';
import { checkLimit } from '../../io/limits';
import { changed } from '../../model/copy';
import { memoized } from '../../model/memoize';
import type { Model, Operation, Value } from '../../model/model';
import { isSameSource } from './arguments';
import { AFTER, BEFORE, both, type Both } from './both';
import type { Edit } from './edits';
import { match } from './match';
import type { Pairing } from './pairing';
import { compareStructure, type SetApart } from './structure';
import { summarise } from './summary';
import { compareWeights, isChanged, isRetyped } from './weight-errors';
import { pairWeights, type PairedWeights, type WeightPair } from './weights';

const changedWeightsOf = memoized(({ weights, tolerance }: Comparison) =>
  weights.pairs.filter((pair) => isChanged(pair, tolerance)),
);

/** The differences between two models of one format. Only `withWeightsRead` reads the weights. */
export class Comparison {
  readonly pairing: Pairing;
  readonly areRelated: boolean;
  readonly summary: readonly SummarySection[];
  /** The operations that were removed, and those that were added. */
  readonly unpaired: Both<readonly Operation[]>;
  readonly edits: readonly Edit[];
  readonly setApart: SetApart;
  /** The outputs of graphs that come from elsewhere now, although both sources are still there. */
  readonly redirected: readonly Both<Value>[];
  readonly weights: PairedWeights;
  /** The largest difference that two elements of a weight may have without its counting. */
  readonly tolerance: number = 0;
  readonly areWeightsCompared: boolean;

  private readonly unreadAttributes: number;

  /** Throws an `InputError` for models of two formats. */
  constructor(
    readonly models: Both<Model>,
    fileSizes: Both<number>,
  ) {
    const [before, after] = models;
    if (before.format !== after.format) {
      throw new InputError(
        `one is ${before.formatLabel} and the other ${after.formatLabel}, ` +
          'and only models of one format can be compared',
      );
    }
    for (const { operations } of models) checkLimit('comparedOperations', operations.length);
    const { pairing, areRelated } = match(models);
    this.pairing = pairing;
    this.areRelated = areRelated;
    const structure = compareStructure(pairing);
    this.unpaired = structure.unpaired;
    this.edits = structure.edits;
    this.setApart = structure.setApart;
    this.unreadAttributes = structure.unreadAttributes;
    this.summary = summarise(pairing, fileSizes, areRelated ? structure.setApart : undefined);
    this.weights = areRelated
      ? pairWeights(pairing, structure.weights)
      : { pairs: [], loose: [[], []] };
    this.areWeightsCompared = this.weights.pairs.length === 0;
    this.redirected = pairing.outputs.filter((ends) => {
      const sources = pairing.sourcesOf(ends);
      const isKept = both((side) => {
        const { producer, origin } = sources[side];
        return origin === 'input' || origin === 'weight' || pairing.operations.has(side, producer);
      });
      return isKept.every(Boolean) && !isSameSource(pairing, sources);
    });
  }

  get changedWeights(): readonly WeightPair[] {
    return changedWeightsOf(this);
  }

  get unreadWeights(): WeightPair[] {
    return this.weights.pairs.filter(({ error }) => error !== undefined);
  }

  /** How many operations that only quantize or dequantize, with their constants, were looked through. */
  get lookedThrough(): number {
    return this.pairing.sides[BEFORE].hidden.size + this.pairing.sides[AFTER].hidden.size;
  }

  /** Whether most of what changed in the weights is their precision, as between a model and its quantized twin. */
  get isRequantized(): boolean {
    const pairs = this.changedWeights;
    return pairs.length > 0 && pairs.filter(isRetyped).length >= pairs.length / 2;
  }

  /** Said only if all of both models was compared. */
  get areSame(): boolean {
    return !this.areDifferent && this.omissions.length === 0;
  }

  /** The parts that were not compared, as sentences. */
  get omissions(): string[] {
    const unread = this.unreadWeights;
    const isPartlyRead = this.models.some(({ warnings }) =>
      warnings.some((each) => !each.isFullyRead),
    );
    return [
      !this.areWeightsCompared && 'The weights are not compared yet.',
      unread.length > 0 &&
        `${counted(unread.length, 'weight')} could not be compared: ${unread[0].error}.`,
      this.unreadAttributes > 0 &&
        `The attributes of ${counted(this.unreadAttributes, 'operation')} could not be compared.`,
      isPartlyRead && 'Not all of the files could be read: see the warnings.',
    ].filter((sentence) => sentence !== false);
  }

  get areDifferent(): boolean {
    const lists = [
      ...this.unpaired,
      ...this.weights.loose,
      this.edits,
      this.redirected,
      this.changedWeights,
      // An export that has lost its weights must not pass for the one before.
      this.unreadWeights.filter(({ values: [a, b] }) => !a.tensor.error !== !b.tensor.error),
      this.summary.flatMap(({ rows }) => rows.filter(({ counts }) => counts)),
    ];
    return this.lookedThrough > 0 || lists.some(({ length }) => length > 0);
  }

  *withWeightsRead(): Job<Comparison> {
    const pairs = yield* compareWeights(this.pairing, this.weights.pairs);
    return changed<Comparison>(this, {
      weights: { ...this.weights, pairs },
      areWeightsCompared: true,
    });
  }

  withTolerance(tolerance: number): Comparison {
    return changed<Comparison>(this, { tolerance });
  }
}
