/** One step down a model's structure. */
export interface PathSegment {
  readonly name: string;
  /** Values are written `%name`, since an operation and its result often share a name. */
  readonly isValue: boolean;
  /** Which of the siblings with this name is meant, from 1. Written `name#2` from the second. */
  readonly occurrence: number;
}

/**
 * Where an element is in its file, outermost step first; the empty path is the model itself.
 * As text: `main_graph / loop / body / Relu#2`.
 */
export type StructurePath = readonly PathSegment[];

export class PathSyntaxError extends Error {}

const SEPARATOR = ' / ';
const NEEDS_QUOTES = /^$|^\/$|^[%"[{]|#\d+$|[\s\p{Cc}]/u;
const SEGMENT = /(%?)("(?:[^"\\]|\\.)*"|[^\s"]\S*?)(?:#([1-9]\d*))?(?:\s+\/\s+|$)/y;

export function segment(name: string): PathSegment {
  return { name, isValue: false, occurrence: 1 };
}

export function printSegment({ name, isValue, occurrence }: PathSegment): string {
  const text = NEEDS_QUOTES.test(name) ? JSON.stringify(name) : name;
  return `${isValue ? '%' : ''}${text}${occurrence > 1 ? `#${occurrence}` : ''}`;
}

/** Equal paths print alike, so the text also serves as a key for maps. */
export function printPath(path: StructurePath): string {
  return path.map(printSegment).join(SEPARATOR);
}

export function parsePath(text: string): StructurePath {
  const source = text.trim();
  const path: PathSegment[] = [];
  SEGMENT.lastIndex = 0;
  while (SEGMENT.lastIndex < source.length) {
    const start = SEGMENT.lastIndex;
    const match = SEGMENT.exec(source);
    const name = match ? unquote(match[2]) : undefined;
    if (!match || name === undefined) {
      throw new PathSyntaxError(
        `Step ${path.length + 1} of the path cannot be read, at “${source.slice(start, start + 40)}”. ` +
          'Put “ / ” between steps, and double quotes around a name with spaces.',
      );
    }
    path.push({ name, isValue: match[1] === '%', occurrence: Number(match[3] ?? 1) });
  }
  return path;
}

function unquote(token: string): string | undefined {
  if (!token.startsWith('"')) return token;
  try {
    return JSON.parse(token) as string;
  } catch {
    return undefined;
  }
}
