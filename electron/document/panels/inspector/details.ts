import { describeArchitecture } from '../../../analysis/architecture';
import { BEFORE, AFTER } from '../../../analysis/diff/both';
import type { Comparison } from '../../../analysis/diff/comparison';
import { verdictOf } from '../../../analysis/diff/wording';
import { countOperations, describeCounts, countOperators } from '../../../analysis/operator-counts';
import { CHANGES_MEASURE } from '../../../contract/changes-api';
import type { Selection, DetailSection, Details } from '../../../contract/document-api';
import { sameElement, type ElementRef } from '../../../contract/element';
import { counted, formatBytes, formatCount } from '../../../contract/wording';
import { editTargetOf } from '../../../export/edit/editors';
import { hasSignature } from '../../../export/signatures/elements';
import { capturesOfGraph } from '../../../model/captures';
import { leafOf } from '../../../model/leaves';
import type { Graph } from '../../../model/model';
import type { Results, Analyses } from '../../analyses';
import type { Changes } from '../../changes';
import { findingsAt } from '../../findings';
import { crumbOf, fusedBlockOf } from '../entries';
import { addBlock } from './block';
import { ChangeDetails } from './change';
import { differencesFromCounterparts } from './counterparts';
import { bundleDetails, groupDetails } from './group';
import { operationDetails } from './operation';
import { addStates, addValues, linkRow, warningRow, type Sources } from './rows';
import { Sheet, type Heading } from './sheet';
import { valueDetails } from './value';

/** More warnings would push the model's own facts out of view. */
const FIRST_WARNINGS = 2;

/** Gives the inspector's sections for each kind of element. */
export class Inspector {
  private readonly sources: Sources;

  constructor(
    private readonly analyses: Analyses,
    private readonly results: Results,
  ) {
    const { hierarchy, tensors } = analyses;
    const { inferred, typing, run } = results;
    this.sources = { hierarchy, tensors, inferred, typing, run };
  }

  select(element: ElementRef, inFull: readonly string[]): Selection {
    const { hierarchy, paths } = this.analyses;
    return {
      element,
      path: paths.textOf(element),
      name: hierarchy.nameOf(element),
      spellings: paths.spellingsOf(element),
      canFocus: element.kind === 'group',
      hasSignature: hasSignature(hierarchy, element),
      editTarget: editTargetOf(hierarchy.model, element),
      crumbs: hierarchy.lineageOf(element).map((each) => crumbOf(hierarchy, each)),
      details: this.detailsOf(element, inFull),
    };
  }

  /** What changed and what is wrong come first. Measures follow an element's first section, or its outputs. */
  private detailsOf(element: ElementRef, inFull: readonly string[]): Details {
    const { hierarchy, changes, tensors } = this.analyses;
    const { comparison, measures } = this.results;
    const [head, sheet] = [new Sheet(inFull), new Sheet(inFull)];
    const isModel = element.kind === 'model';
    if (changes && comparison && isModel) return comparisonDetails(changes, comparison, sheet);

    const changed =
      changes && comparison
        ? new ChangeDetails(comparison, changes.merger(), tensors).rowsAt(element)
        : [];
    const findings = isModel ? [] : findingsAt(this.results.findings, element);
    head.addRows('Before and after', changed);
    head.addRows('Findings', findings);
    // The reader's warnings are among the findings.
    if (findings.length === 0) {
      const own = hierarchy.model.warnings.filter((each) => sameElement(each.element, element));
      sheet.add('Warnings', own, ({ message }) => warningRow(hierarchy, { message }));
    }

    const measured = measures.sectionsOf(element, changed.length > 0 ? CHANGES_MEASURE : undefined);
    const details = this.fill(sheet, element, measured);
    if (element.kind !== 'operation') sheet.sections.splice(1, 0, ...measured);
    return { ...details, sections: [...head.sections, ...sheet.sections] };
  }

  private fill(sheet: Sheet, element: ElementRef, measured: readonly DetailSection[]): Heading {
    const { sources } = this;
    const { hierarchy } = sources;
    const { model } = hierarchy;
    const leaf = leafOf(model, element);
    if (element.kind === 'operation') this.addHandles(element, sheet);
    const block = fusedBlockOf(hierarchy, element, sources.typing);
    if (block) addBlock(sheet, block);
    if (leaf !== undefined)
      sheet.addRows('Differs from', differencesFromCounterparts(hierarchy, leaf));

    switch (element.kind) {
      case 'model':
        return this.modelDetails(sheet);
      case 'container':
        return this.containerDetails(element, sheet);
      case 'graph':
        return this.graphDetails(model.graphs[element.id], sheet);
      case 'group':
        return groupDetails(sources, hierarchy.groupOf(element.id), sheet);
      case 'bundle':
        return bundleDetails(sources, hierarchy.bundleOf(element.id).bundle, sheet);
      case 'operation':
        return operationDetails(sources, model.operations[element.id], sheet, measured);
      case 'value':
        return valueDetails(sources, model.values[element.id], sheet);
    }
  }

  private addHandles(operation: ElementRef, sheet: Sheet): void {
    const handles = this.results.paths.handlesOf(operation);
    const label = handles.length === 1 ? 'Debug handle' : 'Debug handles';
    sheet.addRows('Debugging', [handles.length > 0 && { label, value: handles.join(', ') }]);
  }

  private modelDetails(sheet: Sheet): Heading {
    const { model, hierarchy, file } = this.analyses;
    sheet.add('Warnings', model.warnings, (each) => warningRow(hierarchy, each), FIRST_WARNINGS);
    sheet.addProperties(model.properties.slice(0, 1));
    this.addSignature(model.graphs[model.mainGraph], sheet);
    sheet.addProperties(model.properties.slice(1));
    const size = formatBytes(file.size);
    const content = model.isWeightsOnly
      ? counted(model.values.length, 'tensor')
      : describeCounts(countOperators(model));
    // Types come after the first picture, which so does not wait for all blocks to be counted.
    const { typing } = this.results;
    return {
      title: file.name,
      subtitle: file.path,
      headline: typing && describeArchitecture(hierarchy, typing),
      summary: [model.formatLabel, content, size].join(' · '),
    };
  }

  private containerDetails(element: ElementRef, sheet: Sheet): Heading {
    const { hierarchy } = this.sources;
    const { name, tag, properties } = hierarchy.model.containers[element.id];
    const contents = hierarchy.nestedIn(element);
    sheet.add('Contents', contents, (child) => linkRow(hierarchy, child));
    const isOneGraph = contents.length === 1 && contents[0].kind === 'graph';
    if (isOneGraph) this.addSignature(hierarchy.model.graphs[contents[0].id], sheet);
    sheet.addProperties(properties);
    return { title: name, subtitle: tag };
  }

  private graphDetails(graph: Graph, sheet: Sheet): Heading {
    const { hierarchy } = this.sources;
    const { model } = hierarchy;
    sheet.addRows('Contents', [
      !model.isWeightsOnly && {
        label: 'Operations',
        value: formatCount(countOperations(model, graph.id)),
      },
      graph.weights.length > 0 && { label: 'Weights', value: formatCount(graph.weights.length) },
    ]);
    this.addSignature(graph, sheet);
    addValues(sheet, this.sources, 'Captured from outside', capturesOfGraph(model, graph.id));
    const runners = model.operations.filter(
      ({ id, callee }) => callee === graph.id || id === graph.owner,
    );
    sheet.add('Run by', runners, ({ id }) => linkRow(hierarchy, { kind: 'operation', id }));
    sheet.addProperties(graph.properties);
    return {
      title: graph.name,
      subtitle: graph.tag ?? 'graph',
      summary: graph.note,
    };
  }

  private addSignature(graph: Graph, sheet: Sheet): void {
    const { values, isWeightsOnly } = this.sources.hierarchy.model;
    const add = (title: string, ids: readonly number[]): void =>
      addValues(sheet, this.sources, title, ids);
    const overridable = graph.weights.filter((id) => values[id].isOverridable);
    const isState = (id: number): boolean => values[id].type?.kind === 'state';
    add('Inputs', [...graph.inputs.filter((id) => !isState(id)), ...overridable]);
    addStates(sheet, this.sources, graph);
    add('Outputs', graph.outputs);
    if (graph.operations.length === 0 && !isWeightsOnly) add('Weights', graph.weights);
  }
}

/** The model's own details would be those of the merged one, which is in no file. */
function comparisonDetails(
  { files, warnings }: Changes,
  comparison: Comparison,
  sheet: Sheet,
): Details {
  sheet.addRows('Files', [
    { label: 'Before', block: files[BEFORE].path },
    {
      label: 'After',
      block: files[AFTER].isEdited ? 'The same, with the edits' : files[AFTER].path,
    },
  ]);
  sheet.add('Warnings', warnings, (remark) => ({ remark, tone: 'warning' }));
  return {
    title: 'Comparison',
    summary: verdictOf(comparison).join(' '),
    sections: sheet.sections,
  };
}
