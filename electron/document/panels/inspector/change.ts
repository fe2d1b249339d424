// The inspector's rows for an element before and after a change.
import { argumentsOf, nameOfArgument } from '../../../analysis/diff/arguments';
import { AFTER, BEFORE, both, type Both } from '../../../analysis/diff/both';
import type { Comparison } from '../../../analysis/diff/comparison';
import { editBetween } from '../../../analysis/diff/edits';
import type { Merger } from '../../../analysis/diff/merge';
import type { Contrast } from '../../../analysis/diff/properties';
import { isChanged, type WeightPair } from '../../../analysis/diff/weights';
import { contrastsOf, figuresOf, typesOfWeights } from '../../../analysis/diff/wording';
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
    const { pairing, models } = this.comparison;
    if (id >= models[AFTER].operations.length) return [REMOVED];
    const partner = pairing.operations.partnerOf(AFTER, id);
    if (partner === NONE) return [ADDED];

    const operations = pairing.operationsAt([partner, id]);
    const names = both((side) => operations[side].name);
    const renaming = names[BEFORE] === names[AFTER] ? [] : [{ name: 'Name', texts: names }];
    const rows = [
      ...this.contrastsAt(operations).map(contrastRow),
      ...this.argumentRows(operations),
    ];
    const remark: DetailRow[] = rows.length > 0 ? [] : [{ remark: 'Unchanged.' }];
    return [...remark, ...rows, ...renaming.map(contrastRow)];
  }

  private contrastsAt(operations: Both<Operation>): Contrast[] {
    const edit = editBetween(this.comparison.pairing, operations);
    return edit ? contrastsOf(this.comparison.pairing, edit, MAX_ITEMS) : [];
  }

  /** The rows for an operation's weights, and for the constants that are written in its box. */
  private argumentRows(operations: Both<Operation>): DetailRow[] {
    const { pairing, changedWeights } = this.comparison;
    return argumentsOf(pairing, operations).flatMap((argument) => {
      const [before, after] = argument.values;
      const name = nameOfArgument(operations, argument);
      if (!before?.tensor || !after?.tensor) return [];
      const pair = changedWeights.find(({ values }) => values[0] === before && values[1] === after);
      if (pair) return this.weightRows(pair, name);
      if (before.producer === NONE || after.producer === NONE) return [];
      const constants = pairing.operationsAt([before.producer, after.producer]);
      return this.contrastsAt(constants).map((contrast) => contrastRow({ ...contrast, name }));
    });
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
