import { operationsWithin } from '../analysis/census';
import type { Revelation } from '../contract/document-api';
import { elementKey, type ElementRef } from '../contract/element';
import type { Picture } from '../contract/picture/picture';
import type { View } from '../contract/picture/view';
import type { Captures } from '../model/captures';
import type { GraphId, Model } from '../model/model';
import { compose } from './compose/compose';
import { firstView } from './first-view';
import { Grouping } from './grouping/grouping';
import { render } from './render';
import { Revealer } from './reveal';
import { stubFarEdges } from './stubs';
import { countTucked } from './tuck';

/** The pictures of one model. */
export class Diagram {
  readonly grouping: Grouping;
  private latest: { view: string; picture: Picture } | undefined;

  constructor(model: Model, captures: Captures) {
    this.grouping = new Grouping(model, captures);
  }

  firstView(graph: GraphId): View {
    return firstView(this.grouping, graph);
  }

  /** The latest picture is kept, since highlights are asked for in its terms. */
  draw(view: View): Picture {
    const text = JSON.stringify(view);
    if (this.latest?.view !== text) this.latest = { view: text, picture: this.drawAnew(view) };
    return this.latest.picture;
  }

  reveal(element: ElementRef, view: View): Revelation {
    const revelation = new Revealer(this.grouping).reveal(element, view);
    // A function is revealed in a picture of its own, unless an open call shows it already.
    const turnsAway = revelation.view !== null && revelation.view.graph !== view.graph;
    const isShown = turnsAway && this.draw(view).boxes.element.includes(elementKey(element));
    return isShown ? { ...revelation, view: null } : revelation;
  }

  private drawAnew(view: View): Picture {
    const { grouping } = this;
    const tucks = grouping.tucking.forView(view);
    const scene = compose(grouping, view, tucks);
    stubFarEdges(scene);

    const { model } = grouping;
    return {
      ...render(scene, view.direction === 'right'),
      tucked: countTucked(model.graphs[view.graph].operations, tucks),
      tuckedAtAnyDepth: countTucked(operationsWithin(model, view.graph), tucks),
    };
  }
}
