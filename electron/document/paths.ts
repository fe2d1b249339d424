import type { PathMatch, Spelling } from '../contract/document-api';
import type { ElementRef } from '../contract/element';
import { PathSyntaxError, parsePath, printPath } from '../contract/structure-path';
import type { Structure } from '../model/structure';
import { hitOf } from './entries';

/** From a model's elements to the texts that name them, and back. */
export class Paths {
  constructor(readonly structure: Structure) {}

  textOf(element: ElementRef): string {
    return printPath(this.structure.pathOf(element));
  }

  spellingsOf(element: ElementRef): Spelling[] {
    const text = this.textOf(element);
    return text ? [{ label: 'text', text }] : [];
  }

  resolve(text: string): PathMatch | null {
    const match = this.resolveOwnForm(text);
    const hasSeveralSteps = /\s\/\s/.test(text);
    return match.fault && !hasSeveralSteps ? null : match;
  }

  private resolveOwnForm(text: string): PathMatch {
    try {
      const { element, missing } = this.structure.resolve(parsePath(text));
      const hits = element.kind === 'model' ? [] : [hitOf(this.structure, element)];
      if (missing.length === 0) return { hits, isSet: false };
      const place = this.textOf(element) || 'The model';
      return { hits, isSet: false, fault: `${place} has no ${printPath(missing.slice(0, 1))}.` };
    } catch (error) {
      if (!(error instanceof PathSyntaxError)) throw error;
      return { hits: [], isSet: false, fault: error.message };
    }
  }
}
