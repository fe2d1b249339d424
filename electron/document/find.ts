import { mentionedIn, type Mentioned } from '../analysis/mentions/mentions';
import { search } from '../analysis/search';
import { isPasted, isTooLong } from '../analysis/search/pasted';
import type { SearchQuery } from '../contract/document-api';
import type { InferredTypes } from '../model/typing';
import type { Paths } from './paths';

/** What a query finds, or what a path or a message in its place names. */
export function find(paths: Paths, query: SearchQuery, inferred: InferredTypes): Mentioned {
  const { model } = paths.hierarchy;
  const { text, operator } = query;
  const named = operator === undefined && isPasted(model, text) ? namedBy(paths, text) : undefined;
  if (named?.elements.length) return named;
  return { elements: isTooLong(text) ? [] : search(model, query, inferred) };
}

function namedBy(paths: Paths, text: string): Mentioned | undefined {
  const match = paths.resolve(text);
  if (!match || match.error) return mentionedIn(paths.hierarchy.model, text);
  const elements = match.hits.map(({ element }) => element);
  return { elements: elements.filter(({ kind }) => kind !== 'graph' && kind !== 'container') };
}
