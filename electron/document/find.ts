import { mentionedIn } from '../analysis/mentions/mentions';
import { search } from '../analysis/search';
import { isPasted, isTooLong } from '../analysis/search/pasted';
import type { SearchQuery } from '../contract/document-api';
import type { ElementRef } from '../contract/element';
import type { InferredTypes } from '../model/typing';
import type { Paths } from './paths';

/** What a query finds, or what a path or a message in its place names. */
export function find(
  paths: Paths,
  query: SearchQuery,
  inferred: InferredTypes,
): readonly ElementRef[] {
  const { model } = paths.hierarchy;
  const { text, operator } = query;
  const named = operator === undefined && isPasted(model, text) ? namedBy(paths, text) : [];
  return named.length > 0 || isTooLong(text) ? named : search(model, query, inferred);
}

function namedBy(paths: Paths, text: string): readonly ElementRef[] {
  const match = paths.resolve(text);
  if (!match || match.error) return mentionedIn(paths.hierarchy.model, text)?.elements ?? [];
  const elements = match.hits.map(({ element }) => element);
  return elements.filter(({ kind }) => kind !== 'graph' && kind !== 'container');
}
