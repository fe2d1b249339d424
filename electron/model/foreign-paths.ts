import type { Notice, Spelling } from '../contract/document-api';
import type { ElementRef } from '../contract/element';

/** The number of a node in the graph that a model was converted from. */
export type DebugHandle = number;

export interface ForeignMatch {
  /** The elements that the text names; with an error, the deepest one on its path, if any. */
  readonly elements: readonly ElementRef[];
  /** The elements belong together, as a debug handle's do. Otherwise one of them is meant. */
  readonly isSet: boolean;
  readonly error?: string;
}

/** How a format's own tools name the parts of a model. A format offers this if they have a way. */
export interface ForeignPaths {
  spellingsOf(element: ElementRef): Spelling[];
  /** The element's path as those tools' JSON, if it has one. */
  componentsOf(element: ElementRef): readonly object[] | undefined;
  handlesOf(element: ElementRef): readonly DebugHandle[];
  /** Resolves a path; null if the text is in none of these spellings. */
  resolve(text: string): ForeignMatch | null;
  /** These paths with the debug handles of a file. Null if it is no file of theirs. */
  withHandles(fileName: string, content: unknown): { paths: ForeignPaths; notice: Notice } | null;
}
