import { BLOCK_KIND_NAMES } from '../contract/block-kind';
import { elementKey, type ElementRef } from '../contract/element';
import { OPERATOR_KINDS } from '../contract/operator-kind';
import {
  BOX_KINDS,
  type Boxes,
  type Edges,
  type Picture,
  type Stack,
} from '../contract/picture/picture';
import { mapping, subJob, type Job } from '../model/job';
import type { Model } from '../model/model';
import { knownElementCount } from '../model/value-type';
import type { PictureDraft, DraftEdge, Source } from './draft';
import { layOut, type Layout } from './layout/layout';
import { shelve } from './layout/shelves';
import { Measurer, NO_LABEL, type Label, type MeasuredBox } from './measure';
import { cutAtFrames, sourcesAtFrames, type EdgeSegment } from './segments';
import { StringTable } from './string-table';

/** With more results than this, a box has no room to label each. */
const MAX_LABELS = 3;
/** Puts an input after all others, so that their edges need not go round its box. */
const OUTERMOST = 1e6;

export interface Rendering {
  readonly picture: Omit<Picture, 'hidden' | 'hiddenAtAnyDepth'>;
  /** The edges that have a place for the type of their value. */
  readonly labelled: readonly number[];
}

/**
 * Measures a scene, lays it out, and packs the result for painting. If types are inferred, edges of
 * unknown type keep some room for one.
 */
export function* render(draft: PictureDraft, isSideways: boolean, model: Model): Job<Rendering> {
  const measurer = new Measurer(!model.isWeightsOnly);
  const boxes = yield* subJob(
    mapping(draft.boxes, (box) => measurer.box(box)),
    0,
    0.08,
  );
  const atFrames = sourcesAtFrames(draft);
  const labels = yield* subJob(labelSources(draft, atFrames, measurer), 0.08, 0.16);
  const signals = new Map([...labels.keys()].map((source, index) => [source, index]));
  const input = {
    boxes,
    signals: [...labels].map(([{ box }, { width }]) => ({ box, labelWidth: width })),
    edges: draft.edges.map(({ source, value, to, order }) => ({
      signal: signals.get(source) ?? 0,
      to,
      order: isAside(draft, source.box) ? OUTERMOST + order : order,
      leadsBack: value && model.operations[value.producer]?.operator.trait === 'leads-back',
    })),
    isSideways,
  };
  const layout = model.isWeightsOnly ? shelve(input) : yield* subJob(layOut(input), 0.2, 0.8);

  const strings = new StringTable();
  const segments = yield* subJob(cutAtFrames(draft, atFrames, layout, isSideways), 0.8, 0.85);
  const labelBearers = firstOfEachSource(segments);
  yield 0.87;
  const packedBoxes = packBoxes(draft, boxes, layout, strings);
  const stacks = new Map<number, Stack>();
  boxes.forEach(({ stack }, box) => stack && stacks.set(box, stack));
  yield 0.93;
  const picture = {
    width: layout.width,
    height: layout.height,
    boxes: packedBoxes,
    edges: {
      ...packEdges(draft, segments, labelBearers, labels, strings),
      isSideways,
    },
    stacks,
    strings: strings.all,
  };
  const labelled = [...labelBearers.keys()].filter((edge) => {
    const source = labelBearers[edge];
    return source && labels.get(source)?.isOfType;
  });
  return { picture, labelled };
}

/** Each edge's source if it is the first edge of that source, else undefined. */
function firstOfEachSource(edges: readonly EdgeSegment[]): (Source | undefined)[] {
  const seen = new Set<Source | undefined>();
  return edges.map(({ source }) => (seen.has(source) ? undefined : seen.add(source) && source));
}

function isAside({ boxes }: PictureDraft, box: number): boolean {
  return boxes[box].importance === 0;
}

/** The label of each source that has an edge, with each box's sources in their order. */
function* labelSources(
  draft: PictureDraft,
  atFrames: ReadonlyMap<DraftEdge, Source>,
  measurer: Measurer,
): Job<Map<Source, Label>> {
  const sources = [...new Set(draft.edges.map(({ source }) => source)), ...atFrames.values()];
  // The types of a stack's caches are long, and would push its boxes far apart.
  const deservesLabel = new Set<Source | undefined>();
  for (const edge of draft.edges) {
    if (!isAside(draft, edge.source.box) && !isAside(draft, edge.to))
      deservesLabel.add(edge.source).add(atFrames.get(edge));
  }
  yield 0;
  sources.sort((a, b) => a.box - b.box || a.order - b.order);
  const counts = new Int32Array(draft.boxes.length);
  for (const { box, value } of sources) if (value) counts[box]++;
  const showsDevices = spansDevices(sources);
  return new Map(
    yield* mapping(sources, (source): [Source, Label] => {
      const hasRoom = deservesLabel.has(source) && counts[source.box] <= MAX_LABELS;
      return [
        source,
        hasRoom || source.badge ? measurer.edgeLabel(source, showsDevices) : NO_LABEL,
      ];
    }),
  );
}

/** Where all is on one device, naming it on every edge would only widen the picture. */
function spansDevices(sources: readonly Source[]): boolean {
  const devices = new Set<string>();
  for (const { value } of sources) {
    if (value?.type?.kind === 'tensor' && value.type.device) devices.add(value.type.device);
  }
  return devices.size > 1;
}

function packBoxes(
  { boxes }: PictureDraft,
  measured: readonly MeasuredBox[],
  layout: Layout,
  strings: StringTable,
): Boxes {
  return {
    count: boxes.length,
    x: column(Float64Array, layout.boxes, ({ x }) => x),
    y: column(Float64Array, layout.boxes, ({ y }) => y),
    width: column(Float64Array, layout.boxes, ({ width }) => width),
    height: column(Float64Array, layout.boxes, ({ height }) => height),
    kind: column(Uint8Array, boxes, ({ kind }) => BOX_KINDS.indexOf(kind)),
    tint: column(Uint8Array, boxes, ({ tint }) => OPERATOR_KINDS.indexOf(tint)),
    isFilled: column(Uint8Array, boxes, ({ isFilled }) => Number(isFilled)),
    block: column(Int8Array, boxes, ({ block }) => (block ? BLOCK_KIND_NAMES.indexOf(block) : -1)),
    fold: column(Uint8Array, boxes, ({ fold }) => fold),
    parent: column(Int32Array, boxes, ({ parent }) => parent),
    element: column(Float64Array, boxes, ({ element }) => elementKey(element)),
    operations: column(Int32Array, boxes, ({ operations }) => operations),
    repeat: column(Int32Array, boxes, ({ repeat }) => repeat),
    differs: column(Uint8Array, boxes, ({ differs }) => Number(differs)),
    title: column(Int32Array, measured, ({ title }) => strings.indexOf(title)),
    name: column(Int32Array, measured, ({ name }) => strings.indexOf(name)),
    details: column(Int32Array, measured, ({ details }) => strings.indexOf(details)),
    foldKey: column(Int32Array, boxes, ({ foldKey }) => strings.indexOf(foldKey)),
    badge: column(Int32Array, boxes, ({ badge }) => strings.indexOf(badge)),
  };
}

function packEdges(
  { boxes }: PictureDraft,
  edges: readonly EdgeSegment[],
  labelBearers: readonly (Source | undefined)[],
  labels: ReadonlyMap<Source, Label>,
  strings: StringTable,
): Omit<Edges, 'isSideways'> {
  const once = (textOf: (source: Source) => string | undefined): Int32Array =>
    column(Int32Array, labelBearers, (source) => strings.indexOf((source && textOf(source)) ?? ''));
  const elementOf = ({ value, from }: EdgeSegment): ElementRef =>
    value ? { kind: 'value', id: value.id } : boxes[from].element;
  const firstPoint = new Int32Array(edges.length + 1);
  edges.forEach(({ route }, i) => (firstPoint[i + 1] = firstPoint[i] + route.x.length));
  const [x, y] = [0, 1].map(() => new Float64Array(firstPoint[edges.length]));
  edges.forEach(({ route }, i) => {
    x.set(route.x, firstPoint[i]);
    y.set(route.y, firstPoint[i]);
  });
  return {
    count: edges.length,
    from: column(Int32Array, edges, ({ from }) => from),
    to: column(Int32Array, edges, ({ to }) => to),
    isControl: column(Uint8Array, edges, ({ value }) => Number(!value)),
    element: column(Float64Array, edges, (edge) => elementKey(elementOf(edge))),
    size: column(Float64Array, edges, ({ value }) => knownElementCount(value?.type) ?? NaN),
    label: once((source) => labels.get(source)?.text),
    isInferred: new Uint8Array(edges.length),
    badge: once(({ badge }) => badge),
    firstPoint,
    x,
    y,
  };
}

/** A typed array with a number for each item. Their own `from` is several times slower. */
function column<Item, Numbers extends Int8Array | Float64Array | Int32Array | Uint8Array>(
  Type: new (length: number) => Numbers,
  items: readonly Item[],
  numberOf: (item: Item) => number,
): Numbers {
  const numbers = new Type(items.length);
  for (let i = 0; i < items.length; i++) numbers[i] = numberOf(items[i]);
  return numbers;
}
