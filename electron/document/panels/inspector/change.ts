// The inspector's rows for an element before and after a change.
import { argumentsOf, nameOfArgument } from '../../../analysis/diff/arguments';
import { AFTER, BEFORE, both, type Both } from '../../../analysis/diff/both';
import type { Comparison } from '../../../analysis/diff/comparison';
import { SET_APART_TITLE, contrastsOf } from '../../../analysis/diff/contrasts';
import type { Merger } from '../../../analysis/diff/merge';
import type { Contrast } from '../../../analysis/diff/properties';
import { areKeptConstants } from '../../../analysis/diff/stored-arguments';
import { isChanged } from '../../../analysis/diff/weight-errors';
import { weightsOf, type WeightPair } from '../../../analysis/diff/weights';
import { figuresOf, typesOfWeights } from '../../../analysis/diff/wording';
import type { DetailRow } from '../../../contract/document-api';
import type { ElementRef } from '../../../contract/element';
import type { TensorFacts } from '../../../contract/weights-api';
import { unlessRefused } from '../../../io/input-error';
import { NONE, type Operation, type OperationId, type ValueId } from '../../../model/model';
import { formatTensorValues } from '../../../model/tensor/format-values';
import type { Tensors } from '../../weights/tensors';
import { isWorthCharts } from './rows';

const MAX_ITEMS = 64;
const ADDED: DetailRow = { remark: 'Only the later model has it.' };
const REMOVED: DetailRow = { remark: 'Only the earlier model has it.' };
const WITHOUT_EFFECT: DetailRow = {
  remark: 'It differs without effect: its readers get what they got.',
};

export class ChangeDetails {
  constructor(
    private readonly comparison: Comparison,
    private readonly merger: Merger,
    private readonly tensors: Tensors,
  ) {}

  rowsAt({ kind, id }: ElementRef): DetailRow[] {
    if (!this.comparison.areRelated) return [];
    return kind === 'operation'
      ? this.operationRows(id)
      : kind === 'value'
        ? this.valueRows(id)
        : [];
  }

  /** A removed operation reads copies of the earlier data, which the later model may have too. */
  private valueRows(id: ValueId): DetailRow[] {
    const { weights, pairing } = this.comparison;
    const original = this.merger.originalOf(id);
    const pair = weights.pairs.find(({ values }) =>
      original ? values[BEFORE] === original : values[AFTER].id === id,
    );
    if (pair) return this.weightRows(pair);
    if (original) return pairing.successorOf(original) === NONE ? [REMOVED] : [];
    return weights.loose[AFTER].some((weight) => weight.id === id) ? [ADDED] : [];
  }

  private operationRows(id: OperationId): DetailRow[] {
    const { pairing, models, setApart } = this.comparison;
    if (id >= models[AFTER].operations.length) return [REMOVED];
    const partner = pairing.operations.partnerOf(AFTER, id);
    const isSetApart = setApart.operations[AFTER].some((each) => each.id === id);
    if (isSetApart) return [WITHOUT_EFFECT];
    if (partner === NONE) return [ADDED];

    const operations = pairing.operationsAt([partner, id]);
    const names = both((side) => operations[side].name);
    const renaming = names[BEFORE] === names[AFTER] ? [] : [{ name: 'Name', texts: names }];
    const rows = [
      ...this.contrastsAt(operations).map(contrastRow),
      ...this.argumentRows(operations),
    ];
    const remark: DetailRow[] = rows.length > 0 ? [] : [{ remark: 'Unchanged.' }];
    const idle = setApart.edits
      .filter((edit) => edit.operations[AFTER].id === id)
      .flatMap((edit) => [
        { remark: `${SET_APART_TITLE}:` },
        ...contrastsOf(pairing, edit, MAX_ITEMS).map(contrastRow),
      ]);
    return [...remark, ...rows, ...renaming.map(contrastRow), ...idle];
  }

  private contrastsAt(operations: Both<Operation>): Contrast[] {
    const { pairing, edits } = this.comparison;
    const edit = edits.find((each) => each.operations[AFTER] === operations[AFTER]);
    return edit ? contrastsOf(pairing, edit, MAX_ITEMS) : [];
  }

  /** The rows for an operation's weights, and for the constants that are written in its box. */
  private argumentRows(operations: Both<Operation>): DetailRow[] {
    const { pairing, tolerance } = this.comparison;
    const args = argumentsOf(pairing, operations);
    const weights = weightsOf(pairing, operations, args).flatMap(({ values, argument }) => {
      const pair = this.comparison.weights.pairs.find((each) =>
        each.values.every((value, side) => value === values[side]),
      );
      return pair && isChanged(pair, tolerance) ? this.weightRows(pair, argument) : [];
    });
    const constants = args.flatMap((argument) => {
      const [before, after] = argument.values;
      if (!before?.tensor || !after?.tensor || !areKeptConstants(pairing, [before, after]))
        return [];
      const name = nameOfArgument(operations, argument);
      const contrasts = this.contrastsAt(pairing.operationsAt([before.producer, after.producer]));
      return contrasts.map((contrast) => contrastRow({ ...contrast, name }));
    });
    return [...constants, ...weights];
  }

  private weightRows(pair: WeightPair, name = 'Type'): DetailRow[] {
    const { values, error, distance } = pair;
    if (error) return [{ label: name, remark: `Not compared: ${error}.`, tone: 'warning' }];
    if (!isChanged(pair, 0)) return [{ remark: distance ? 'Unchanged.' : 'Not compared yet.' }];

    const forms = both((side) => this.realFormOf(pair, side));
    if (!values.some(({ tensor }) => isWorthCharts(tensor)) && forms.every(Boolean)) {
      const texts = unlessRefused(() =>
        both((side) => formatTensorValues(values[side].tensor, MAX_ITEMS)),
      );
      if (texts && texts[BEFORE] !== texts[AFTER]) return [contrastRow({ name, texts })];
    }
    const [type, newType] = typesOfWeights(pair);
    const { changed, largest, cosine, signalToNoise } = figuresOf(pair);
    const figures = [
      { label: 'Elements changed', value: changed },
      { label: 'Largest difference', value: largest },
      { label: 'Cosine similarity', value: cosine },
      { label: 'Signal to noise', value: signalToNoise },
    ];
    const [before, after] = forms;
    const isCharted = before && after && before.content !== 'text' && after.content !== 'text';
    return [
      type === newType
        ? { label: name, value: type }
        : contrastRow({ name, texts: [type, newType] }),
      ...figures.filter(({ value }) => value !== ''),
      ...(isCharted ? [{ histograms: [before, after] as const }] : []),
    ];
  }

  private realFormOf({ values }: WeightPair, side: number): TensorFacts | undefined {
    const own = { kind: 'value', id: values[side].id } as const;
    const forms = this.tensors.factsOf((side === BEFORE ? this.merger.elementFor(own) : own).id);
    return forms.find(({ form }) => form === 'dequantized') ?? forms[0];
  }
}

function contrastRow({ name, texts }: Contrast): DetailRow {
  return { label: name, versions: texts };
}
