import { formatFigure } from '../../../analysis/bounds';
import { countOperations, describeCensus, takeCensus } from '../../../analysis/census';
import { parametersOf } from '../../../analysis/cost/parameters';
import type { DetailRow, Details } from '../../../contract/document-api';
import { sameElement, type ElementRef } from '../../../contract/element';
import { counted, formatBytes, formatCount } from '../../../contract/wording';
import type { Hierarchy } from '../../../hierarchy/hierarchy';
import { capturesOfGraph } from '../../../model/captures';
import type { Graph } from '../../../model/model';
import type { Paths } from '../../paths';
import type { Tensors } from '../../weights/tensors';
import { bundleDetails, groupDetails } from './group';
import { operationDetails } from './operation';
import { linkRow, valueRow, warningRow } from './rows';
import { Sheet } from './sheet';
import { valueDetails } from './value';

export interface FileFacts {
  readonly name: string;
  readonly path: string;
  /** With its side files. */
  readonly size: number;
  /** The other files that hold parts of the model. */
  readonly sideFiles: readonly string[];
}

/** More would push the model's own facts out of view. */
const FIRST_WARNINGS = 2;

/** What the inspector says about each kind of element. */
export class Inspector {
  private readonly hierarchy: Hierarchy;

  constructor(
    private readonly paths: Paths,
    private readonly tensors: Tensors,
    private readonly file: FileFacts,
  ) {
    this.hierarchy = paths.hierarchy;
  }

  /** `differences` say how an operation differs from its likes in the other members of a stack. */
  detailsOf(
    element: ElementRef,
    inFull: readonly string[],
    differences: readonly DetailRow[],
  ): Details {
    const { hierarchy, tensors } = this;
    const { model } = hierarchy;
    const sheet = new Sheet(inFull);
    const own = model.warnings.filter((warning) => sameElement(warning.element, element));
    sheet.add('Warnings', own, ({ message }) => warningRow(hierarchy, { message }));

    switch (element.kind) {
      case 'model':
        return this.modelDetails(sheet);
      case 'container':
        return this.containerDetails(element, sheet);
      case 'graph':
        return this.graphDetails(model.graphs[element.id], sheet);
      case 'group':
        return groupDetails(hierarchy, hierarchy.groupOf(element.id), sheet);
      case 'bundle':
        return bundleDetails(hierarchy, hierarchy.bundleOf(element.id).bundle, sheet);
      case 'operation':
        this.addHandles(element, sheet);
        sheet.addRows('Differs from', differences);
        return operationDetails({ hierarchy, tensors }, model.operations[element.id], sheet);
      case 'value':
        sheet.addRows('Differs from', differences);
        return valueDetails(hierarchy, tensors, model.values[element.id], sheet);
    }
  }

  private addHandles(operation: ElementRef, sheet: Sheet): void {
    const handles = this.paths.handlesOf(operation);
    const label = handles.length === 1 ? 'Debug handle' : 'Debug handles';
    sheet.addRows('Debugging', [handles.length > 0 && { label, value: handles.join(', ') }]);
  }

  private modelDetails(sheet: Sheet): Details {
    const { model } = this.hierarchy;
    sheet.add(
      'Warnings',
      model.warnings,
      (warning) => warningRow(this.hierarchy, warning),
      FIRST_WARNINGS,
    );
    if (model.isWeightsOnly) {
      const value = formatFigure(parametersOf(model).total, formatCount);
      sheet.addRows('Size', [{ label: 'Parameters', value }]);
    }
    sheet.addProperties(model.properties.slice(0, 1));
    this.addSignature(model.graphs[model.mainGraph], sheet);
    sheet.addProperties(model.properties.slice(1));
    const size = formatBytes(this.file.size);
    const content = model.isWeightsOnly
      ? counted(model.values.length, 'tensor')
      : describeCensus(takeCensus(model));
    return {
      title: this.file.name,
      subtitle: this.file.path,
      summary: [model.formatLabel, content, size].join(' · '),
      sections: sheet.sections,
    };
  }

  private containerDetails(element: ElementRef, sheet: Sheet): Details {
    const { name, tag, properties } = this.hierarchy.model.containers[element.id];
    const contents = this.hierarchy.nestedIn(element);
    sheet.add('Contents', contents, (child) => linkRow(this.hierarchy, child));
    const isOneGraph = contents.length === 1 && contents[0].kind === 'graph';
    if (isOneGraph) this.addSignature(this.hierarchy.model.graphs[contents[0].id], sheet);
    sheet.addProperties(properties);
    return { title: name, subtitle: tag, sections: sheet.sections };
  }

  private graphDetails(graph: Graph, sheet: Sheet): Details {
    const { hierarchy } = this;
    const { model } = hierarchy;
    sheet.addRows('Contents', [
      !model.isWeightsOnly && {
        label: 'Operations',
        value: formatCount(countOperations(model, graph.id)),
      },
      graph.weights.length > 0 && { label: 'Weights', value: formatCount(graph.weights.length) },
    ]);
    this.addSignature(graph, sheet);
    sheet.add('Captured from outside', capturesOfGraph(this.hierarchy.model, graph.id), (id) =>
      valueRow(hierarchy, model.values[id]),
    );
    const runners = model.operations.filter(
      ({ id, callee }) => callee === graph.id || id === graph.owner,
    );
    sheet.add('Run by', runners, ({ id }) => linkRow(hierarchy, { kind: 'operation', id }));
    sheet.addProperties(graph.properties);
    return {
      title: graph.name,
      subtitle: graph.tag ?? 'graph',
      summary: graph.note,
      sections: sheet.sections,
    };
  }

  private addSignature(graph: Graph, sheet: Sheet): void {
    const { values, isWeightsOnly } = this.hierarchy.model;
    const toRow = (id: number): ReturnType<typeof valueRow> => valueRow(this.hierarchy, values[id]);
    const overridable = graph.weights.filter((id) => values[id].isOverridable);
    const isState = (id: number): boolean => values[id].type?.kind === 'state';
    sheet.add('Inputs', [...graph.inputs.filter((id) => !isState(id)), ...overridable], toRow);
    sheet.add('States', graph.inputs.filter(isState), toRow);
    sheet.add('Outputs', graph.outputs, toRow);
    if (graph.operations.length === 0 && !isWeightsOnly) sheet.add('Weights', graph.weights, toRow);
  }
}
