import path from 'node:path';
import { constantsLast } from '../analysis/operator-counts';
import type { Notice, PathMatch, SearchHit, Spelling } from '../contract/document-api';
import type { ElementRef } from '../contract/element';
import { shortLabelOf } from '../contract/lists';
import { PathSyntaxError, parsePath, printPath } from '../contract/structure-path';
import type { Hierarchy } from '../hierarchy/hierarchy';
import { pathOf, resolvePath } from '../hierarchy/paths';
import { prefixOf } from '../io/byte-source';
import { FileSource } from '../io/file-source';
import { InputError, unlessRefused } from '../io/input-error';
import { readJson } from '../io/json';
import type { DebugHandle } from '../model/foreign-paths';
import type { Operation, Value } from '../model/model';
import { hitOf } from './panels/entries';

/** The keys that files of debug handles have near their start, and no model does. */
const DEBUG_FILE = /^\s*\{[^]*"(debugSymbolTo\w+"|mapping"\s*:\s*\{\s*("\d+"|\}))/;
const JSON_PATH = /^\s*(\[\s*\{|\{\s*["'])/;

/** Turns a model's elements into the paths that name them, and back. */
export class Paths {
  constructor(
    readonly hierarchy: Hierarchy,
    readonly foreign = hierarchy.model.foreignPaths,
  ) {}

  textOf(element: ElementRef): string {
    return printPath(pathOf(this.hierarchy, element));
  }

  spellingsOf(element: ElementRef): Spelling[] {
    const text = this.textOf(element);
    return text ? [{ label: 'text', text }, ...(this.foreign?.spellingsOf(element) ?? [])] : [];
  }

  handlesOf(element: ElementRef): readonly DebugHandle[] {
    return this.foreign?.handlesOf(element) ?? [];
  }

  resolve(text: string): PathMatch | null {
    const own = this.resolveOwnForm(text);
    if (!own.error) return own;

    // Where both fall short, our own form says more about a path that it can follow at all.
    const foreign = this.foreign?.resolve(text.trim());
    if (foreign && !(foreign.error && own.hits.length > 0)) {
      const { elements, ...rest } = foreign;
      return { hits: this.hitsOf(elements), ...rest };
    }
    if (JSON_PATH.test(text)) {
      return { hits: [], isSet: false, error: 'No part of this model has a path in JSON.' };
    }
    const hasSeveralSteps = /\s\/\s/.test(text);
    return this.resolveName(text.trim()) ?? (hasSeveralSteps ? own : null);
  }

  /** These paths with the debug handles of a file, and how that went. Null if it is no debug file. */
  withHandles(file: string): { paths: Paths; notice: Notice } | null {
    const source = debugFileAt(file);
    if (!source) return null;
    const name = path.basename(file);
    let text = `None of the paths in ${name} match this model.`;
    try {
      const found = this.foreign?.withHandles(name, readJson(source, name));
      if (found) return { paths: new Paths(this.hierarchy, found.paths), notice: found.notice };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      text = `${error.message}.`;
    }
    return { paths: this, notice: { text, tone: 'warning' } };
  }

  /** An error message names an operation or a value without its path. */
  private resolveName(name: string): PathMatch | undefined {
    if (name === '') return undefined;
    const { operations, values } = this.hierarchy.model;
    const named = (
      kind: 'operation' | 'value',
      all: readonly (Operation | Value)[],
    ): ElementRef[] => all.filter((each) => each.name === name).map(({ id }) => ({ kind, id }));
    const own = named('operation', operations);
    const elements = own.length > 0 ? own : named('value', values);
    return elements.length > 0 ? { hits: this.hitsOf(elements), isSet: false } : undefined;
  }

  /** Where there are several, each says its place, so that they can be told apart. */
  private hitsOf(elements: readonly ElementRef[]): SearchHit[] {
    const { hierarchy } = this;
    const graphs = new Set(elements.map((each) => hierarchy.parentInFile(each)?.id));
    return constantsLast(hierarchy.model, elements).map((each) =>
      hitOf(hierarchy, each, graphs.size > 1),
    );
  }

  private resolveOwnForm(text: string): PathMatch {
    try {
      const { element, missing } = resolvePath(this.hierarchy, parsePath(text));
      const hits = element.kind === 'model' ? [] : [hitOf(this.hierarchy, element)];
      if (missing.length === 0) return { hits, isSet: false };
      const lacking =
        element.kind === 'group'
          ? `${shortLabelOf(hits[0])} has no group`
          : `${this.textOf(element) || 'The model'} has no`;
      return { hits, isSet: false, error: `${lacking} ${printPath(missing.slice(0, 1))}.` };
    } catch (error) {
      if (!(error instanceof PathSyntaxError)) throw error;
      return { hits: [], isSet: false, error: error.message };
    }
  }
}

function debugFileAt(file: string): FileSource | undefined {
  return unlessRefused(() => {
    const source = new FileSource(file);
    return DEBUG_FILE.test(prefixOf(source, 4096).toString()) ? source : undefined;
  });
}
