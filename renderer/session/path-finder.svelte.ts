import type { PathMatch } from '$contract/document-api';
import { notices } from '../app/notices.svelte';
import type { Session } from './session.svelte';

/** Goes to what a structure path, a debug symbol or a debug handle names. */
export class PathFinder {
  /** What came of the latest one, for the structure panel to show. */
  match = $state.raw<PathMatch>();

  constructor(private readonly session: Session) {}

  /** Goes to the first hit, and marks all if they belong together. False if the text is no path. */
  async goTo(text: string): Promise<boolean> {
    const { session } = this;
    const match = text.trim() === '' ? null : await session.document.resolvePath(text);
    this.clear();
    if (!match) return false;

    this.match = match;
    const elements = match.hits.map(({ element }) => element);
    if (match.isSet) session.marks.set({ kind: 'elements', elements }, `Handle ${text.trim()}`);
    if (elements.length > 0) await session.goTo(elements[0]);
    return true;
  }

  async goToOrWarn(text: string): Promise<void> {
    const isPath = await this.goTo(text);
    if (!isPath) notices.warn(`${this.session.overview.name} has nothing at “${text}”.`);
  }

  clear(): void {
    this.match = undefined;
    this.session.marks.clear('elements');
  }
}
