// The tooltips of the picture: all that a box or an edge has no room for.
import type { Summary, SummaryRow } from '../../contract/document-api';
import type { ElementRef } from '../../contract/element';
import { formatCount, printable } from '../../contract/wording';
import { describeInline } from '../../diagram/compose/captions';
import { sizeOf } from '../../hierarchy/group';
import type { GroupInGraph, Hierarchy } from '../../hierarchy/hierarchy';
import { formatAttribute } from '../../model/attribute';
import { NONE, inputName, type Operation, type Value } from '../../model/model';
import type { InferredTypes } from '../../model/typing';
import { formatType } from '../../model/value-type';
import { entryOf, fusedBlockOf, labelOf } from './entries';
import { quantizationRows } from './inspector/quantization';

/** A tooltip must fit a small window. The inspector has the rest. */
const MAX_ROWS = 8;
const MAX_ITEMS = 12;
const MAX_VALUE_LENGTH = 160;

export class Summaries {
  constructor(
    private readonly hierarchy: Hierarchy,
    private readonly inferred: InferredTypes,
  ) {}

  ofBox(element: ElementRef, measured: readonly SummaryRow[]): Summary {
    const { sections, ...heading } = this.describe(element);
    return { ...heading, sections: tidied([...sections, measured]) };
  }

  /** An edge between two groups may carry several values, of which the picture knows one. */
  ofEdge(carried: ElementRef, from: ElementRef, to: ElementRef): Summary {
    const { model, visibility } = this.hierarchy;
    const readers = new Set(this.hierarchy.leavesOf(to));
    const values = this.hierarchy
      .leavesOf(from)
      .filter((id) => visibility.isDrawn(id))
      .flatMap((id) => model.operations[id].outputs)
      .filter(
        (id) =>
          id !== NONE && visibility.usersPastQuantization(id).some((user) => readers.has(user)),
      );
    if (values.length < 2 || !values.includes(carried.id)) return this.ofBox(carried, []);
    const rows = values.toSorted((a, b) => a - b).map((id) => this.typeRow(model.values[id]));
    return { title: `${formatCount(values.length)} values`, sections: tidied([rows]) };
  }

  private describe(element: ElementRef): Summary {
    const { hierarchy } = this;
    const { model } = hierarchy;
    const { label, name, note } = entryOf(hierarchy, element);
    switch (element.kind) {
      case 'operation':
        return this.ofOperation(model.operations[element.id]);
      case 'group':
        return { title: label, name, sections: [sizeRows(hierarchy.groupOf(element.id))] };
      case 'value': {
        const value = model.values[element.id];
        const type = {
          ...this.typeRow(value),
          label: this.inferred[value.id] ? 'Inferred type' : 'Type',
        };
        return { title: label, sections: [[type], quantizationRows(model, value)] };
      }
      case 'bundle': {
        const { values } = hierarchy.bundleOf(element.id).bundle;
        return { title: label, sections: [values.map((value) => this.typeRow(value))] };
      }
      default:
        return { title: label, sections: [[{ label: 'Operations', value: note }]] };
    }
  }

  private ofOperation(operation: Operation): Summary {
    const { hierarchy } = this;
    const { model, visibility } = hierarchy;
    const { id, name, operator, inputs, attributes, badge } = operation;
    const inline = inputs.flatMap((input, position) =>
      input !== NONE && visibility.isInline(input)
        ? { label: inputName(operation, position), value: model.values[input] }
        : [],
    );
    const block = fusedBlockOf(hierarchy, { kind: 'operation', id });
    const settings = [
      ...(block?.detail ? [{ label: block.title, value: block.detail }] : []),
      ...inline.map(({ label, value }) => ({
        label,
        value: describeInline(model, value, label).replace(/^= /, ''),
      })),
      ...attributes.map((each) => ({
        label: each.name,
        value: each.meaning ?? formatAttribute(each, MAX_ITEMS),
      })),
      ...(badge ? [{ label: 'Fused', value: badge }] : []),
    ];
    return {
      title: labelOf(operator.name),
      name: name && labelOf(name),
      sections: [
        settings,
        ...inline.map(({ label, value }) =>
          quantizationRows(model, value, `${label} is stored as`),
        ),
      ],
    };
  }

  private typeRow({ id, name, type }: Value): SummaryRow {
    return { label: labelOf(name), value: formatType(this.inferred[id] ?? type, 'short') };
  }
}

function sizeRows({ grouping, group }: GroupInGraph): SummaryRow[] {
  const counts = {
    Members: group.kind === 'stack' ? group.parts.length : 0,
    [grouping.model.isWeightsOnly ? 'Tensors' : 'Operations']: sizeOf(group),
    'Hidden operations': grouping.hidden.within(group).length,
  };
  const { detail } = grouping.labels.of(group);
  return [
    ...(detail ? [{ label: 'Sizes', value: detail }] : []),
    ...Object.entries(counts).flatMap(([label, count]) =>
      count > 0 ? { label, value: formatCount(count) } : [],
    ),
  ];
}

function tidied(sections: Summary['sections']): SummaryRow[][] {
  return sections
    .filter((rows) => rows.length > 0)
    .map((rows) => {
      const shown = rows.slice(0, MAX_ROWS).map(({ label, value }) => ({
        label: printable(label),
        value: printable(
          value.length > MAX_VALUE_LENGTH ? `${value.slice(0, MAX_VALUE_LENGTH)}…` : value,
        ),
      }));
      const more = { label: `and ${formatCount(rows.length - MAX_ROWS)} more`, value: '' };
      return rows.length > MAX_ROWS ? [...shown, more] : shown;
    });
}
