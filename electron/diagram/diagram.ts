import type { Measure } from '../analysis/measure';
import { operationsWithin } from '../analysis/operator-counts';
import type { RevealResult } from '../contract/document-api';
import { elementKey, type ElementRef } from '../contract/element';
import type { Picture, HiddenCounts } from '../contract/picture/picture';
import type { View } from '../contract/picture/view';
import type { Hierarchy } from '../hierarchy/hierarchy';
import { Hidden } from '../hierarchy/visibility';
import { finish, subJob, type Job } from '../model/job';
import { memoizeJob } from '../model/memoize';
import type { GraphId, OperationId } from '../model/model';
import type { Conflict, InferredTypes } from '../model/typing';
import { compose } from './compose/compose';
import { withConflictMarks } from './conflicts';
import { firstView } from './first-view';
import { withInferredLabels } from './inferred-labels';
import { withRangeLabels, type ValueRanges } from './range-labels';
import { render } from './render';
import { Revealer } from './reveal';
import { shaded } from './shade';
import { stubFarEdges } from './stubs';

interface LaidOut {
  readonly picture: Picture;
  readonly labelled: readonly number[];
}

/** What inference and a run add to a picture. */
interface Typed {
  readonly inferred: InferredTypes;
  readonly conflicts: readonly Conflict[];
  readonly run?: ValueRanges;
}

const UNTYPED: Typed = { inferred: [], conflicts: [] };

/** The pictures of one model. */
export class Diagram {
  /** Only what the file states. The window goes on asking about one view while the next is on its way. */
  readonly layOut = memoizeJob((view: View) => this.layOutAnew(view));

  constructor(readonly hierarchy: Hierarchy) {}

  firstView(graph: GraphId): View {
    return firstView(this.hierarchy, graph);
  }

  *draw(view: View, { inferred, conflicts, run } = UNTYPED, colouring?: Measure): Job<Picture> {
    const { picture, labelled } = yield* this.layOut(view);
    const typed = withInferredLabels(picture, labelled, inferred);
    const ranged = run ? withRangeLabels(typed, labelled, run) : typed;
    const marked = withConflictMarks(ranged, conflicts, this.hierarchy, view);
    return colouring ? shaded(marked, colouring, this.hierarchy) : marked;
  }

  reveal(element: ElementRef, view: View): RevealResult {
    const revealResult = new Revealer(this.hierarchy).reveal(element, view);
    // A function is revealed in a picture of its own, unless an open call shows it already.
    const turnsAway = revealResult.view !== null && revealResult.view.graph !== view.graph;
    const isShown =
      turnsAway && finish(this.layOut(view)).picture.boxes.element.includes(elementKey(element));
    return isShown ? { ...revealResult, view: null } : revealResult;
  }

  private *layOutAnew(view: View): Job<LaidOut> {
    const { hierarchy } = this;
    const visibility = hierarchy.visibility.showing(view);
    const draft = yield* subJob(compose(hierarchy, view, visibility), 0, 0.2);
    yield* subJob(stubFarEdges(draft), 0.2, 0.25);

    const { model } = hierarchy;
    const { picture, labelled } = yield* subJob(
      render(draft, view.direction === 'right', model),
      0.25,
      1,
    );
    const hidden = countHidden(model.graphs[view.graph].operations, visibility.hidden);
    const hiddenAtAnyDepth = countHidden(operationsWithin(model, view.graph), visibility.hidden);
    return { picture: { ...picture, hidden, hiddenAtAnyDepth }, labelled };
  }
}

function countHidden(operations: readonly OperationId[], hidden: Uint8Array): HiddenCounts {
  const counts = new Int32Array(Object.keys(Hidden).length);
  for (let i = 0; i < operations.length; i++) counts[hidden[operations[i]]]++;
  return {
    constants: counts[Hidden.constant],
    shapeArithmetic: counts[Hidden.shapeArithmetic],
    quantization: counts[Hidden.quantization],
    terminals: counts[Hidden.terminal],
  };
}
