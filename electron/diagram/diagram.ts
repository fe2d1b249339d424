import type { Revelation } from '../contract/document-api';
import type { ElementRef } from '../contract/element';
import type { Picture } from '../contract/picture/picture';
import type { View } from '../contract/picture/view';
import type { Captures } from '../model/captures';
import type { Model } from '../model/model';
import { compose } from './compose';
import { render } from './render';
import { Revealer } from './reveal';
import { stubFarEdges } from './stubs';
import { Tuck, Tucking } from './tuck';

/** The pictures of one model. */
export class Diagram {
  private readonly tucking: Tucking;

  constructor(
    private readonly model: Model,
    private readonly captures: Captures,
  ) {
    this.tucking = new Tucking(model, captures);
  }

  draw(view: View): Picture {
    const tucks = this.tucking.forView(view);
    const scene = compose(this.model, this.captures, view, tucks);
    stubFarEdges(scene);

    const { operations } = this.model.graphs[view.graph];
    const count = (tuck: number): number => operations.filter((id) => tucks[id] === tuck).length;
    return render(scene, {
      constants: count(Tuck.constant),
      shapeArithmetic: count(Tuck.shapeArithmetic),
    });
  }

  reveal(element: ElementRef, view: View): Revelation {
    return new Revealer(this.model, this.tucking).reveal(element, view);
  }
}
