import { operationsWithin } from '../analysis/census';
import type { Measure } from '../analysis/measure';
import type { Revelation } from '../contract/document-api';
import { elementKey, type ElementRef } from '../contract/element';
import type { Picture } from '../contract/picture/picture';
import type { View } from '../contract/picture/view';
import type { Captures } from '../model/captures';
import type { GraphId, Model } from '../model/model';
import { compose } from './compose/compose';
import { firstView } from './first-view';
import { Grouping } from './grouping/grouping';
import { withInferredLabels } from './inferred-labels';
import { render } from './render';
import { Revealer } from './reveal';
import { shaded } from './shade';
import { stubFarEdges } from './stubs';
import { countTucked } from './tuck';

interface LaidOut {
  readonly picture: Picture;
  readonly labelled: readonly number[];
}

/** The pictures of one model. */
export class Diagram {
  readonly grouping: Grouping;
  private latest: ({ view: string } & LaidOut) | undefined;

  constructor(model: Model, captures: Captures) {
    this.grouping = new Grouping(model, captures);
  }

  firstView(graph: GraphId): View {
    return firstView(this.grouping, graph);
  }

  draw(view: View, colouring?: Measure): Picture {
    const { picture, labelled } = this.layOut(view);
    const typed = withInferredLabels(picture, labelled, this.grouping.model);
    return colouring ? shaded(typed, colouring, this.grouping) : typed;
  }

  /** Only what the file states. The latest is kept, since highlights are asked for in its terms. */
  layOut(view: View): LaidOut {
    const text = JSON.stringify(view);
    if (this.latest?.view !== text) this.latest = { view: text, ...this.layOutAnew(view) };
    return this.latest;
  }

  reveal(element: ElementRef, view: View): Revelation {
    const revelation = new Revealer(this.grouping).reveal(element, view);
    // A function is revealed in a picture of its own, unless an open call shows it already.
    const turnsAway = revelation.view !== null && revelation.view.graph !== view.graph;
    const isShown =
      turnsAway && this.layOut(view).picture.boxes.element.includes(elementKey(element));
    return isShown ? { ...revelation, view: null } : revelation;
  }

  private layOutAnew(view: View): LaidOut {
    const { grouping } = this;
    const tucks = grouping.tucking.forView(view);
    const scene = compose(grouping, view, tucks);
    stubFarEdges(scene);

    const { model } = grouping;
    const { picture, labelled } = render(scene, view.direction === 'right', model);
    const tucked = countTucked(model.graphs[view.graph].operations, tucks);
    const tuckedAtAnyDepth = countTucked(operationsWithin(model, view.graph), tucks);
    return { picture: { ...picture, tucked, tuckedAtAnyDepth }, labelled };
  }
}
