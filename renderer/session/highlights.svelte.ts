import type { HighlightQuery } from '$contract/document-api';
import { counted } from '$contract/wording';
import type { RemoteDocument } from '../app/bridge';
import { marking, type Highlighted } from '../canvas/emphasis';
import type { Scene } from '../canvas/scene';
import type { Stage } from '../canvas/stage.svelte';

const KINDS: Record<HighlightQuery['kind'], { noun: string; dimsTheRest: boolean }> = {
  search: { noun: 'hit', dimsTheRest: false },
  elements: { noun: 'operation', dimsTheRest: false },
  weights: { noun: 'weight', dimsTheRest: false },
  like: { noun: 'occurrence', dimsTheRest: false },
  pattern: { noun: 'occurrence', dimsTheRest: false },
  upstream: { noun: 'operation', dimsTheRest: true },
  downstream: { noun: 'operation', dimsTheRest: true },
  between: { noun: 'operation', dimsTheRest: true },
};

/** The highlights in the picture: the hits of a search, a trace, or a pattern's occurrences. */
export class Highlights {
  private wanted = $state.raw<{ highlightQuery: HighlightQuery; title: string }>();
  private found = $state.raw<Highlighted & { scene: Scene; title: string; count: string }>();
  /** One request at a time, so that those typed over during a slow pattern are never asked. */
  private turn: Promise<void> = Promise.resolve();

  /** Says what the marks are. */
  get caption(): { title: string; count: string } | undefined {
    return this.wanted && this.found;
  }

  get highlightQuery(): HighlightQuery | undefined {
    return this.wanted?.highlightQuery;
  }

  get isEmpty(): boolean {
    return this.wanted === undefined;
  }

  in(scene: Scene): Highlighted | undefined {
    return this.wanted && this.found?.scene === scene ? this.found : undefined;
  }

  set(highlightQuery: HighlightQuery, title: string): void {
    this.wanted = { highlightQuery, title };
  }

  /** Clears the highlights, or only those of one kind. */
  clear(kind = this.wanted?.highlightQuery.kind): void {
    if (this.wanted?.highlightQuery.kind === kind) this.wanted = this.found = undefined;
  }

  /** All but a search are of elements, by indexes that another reading of the file need not share. */
  clearUnlessSearch(): void {
    if (this.wanted?.highlightQuery.kind !== 'search') this.clear();
  }

  /** An effect that finds the highlights in the stage's picture, and returns its cancellation. */
  findIn(document: RemoteDocument, { view, scene }: Stage): (() => void) | undefined {
    if (!this.wanted) return undefined;
    const { highlightQuery, title } = this.wanted;
    const { noun, dimsTheRest } = KINDS[highlightQuery.kind];
    let isWanted = true;
    const find = async (): Promise<void> => {
      if (!isWanted) return;
      try {
        const highlight = await document.diagram.highlight(highlightQuery, view);
        if (!isWanted) return;
        const count = counted(highlight.count, noun);
        this.found = { ...marking(highlight, dimsTheRest), scene, title, count };
      } catch (error) {
        if (isWanted) this.clear();
        // The list of results says what is wrong with a query.
        if (highlightQuery.kind !== 'search') throw error;
      }
    };
    // The promise of `finally` is left to reject, which reports the error.
    const earlier = this.turn;
    this.turn = new Promise((next) => void earlier.then(find).finally(next));
    return () => (isWanted = false);
  }
}
