import path from 'node:path';
import { elementsNamed } from '../analysis/mentions/dictionary';
import { mentionedIn } from '../analysis/mentions/mentions';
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
import { hitOf } from './panels/entries';

/** The keys that files of debug handles have near their start, and no model does. */
const DEBUG_FILE = /^\s*\{[^]*"(debugSymbolTo\w+"|mapping"\s*:\s*\{\s*("\d+"|\}))/;
const JSON_PATH = /^\s*(\[\s*\{|\{\s*["'])/;
/** One word, steps from the first word on, or a list of components. Its error is then the answer. */
const MEANT_AS_PATH = /^\S+$|^\S+\s+\/\s|^handle \d+$|^\[\s*\{|\bcomponents["']?\s*[:=]/i;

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

  /** As `resolve`, and a text that is no path or name leads to what it mentions. */
  resolvePasted(text: string): PathMatch | null {
    const match = this.resolve(text);
    if (match && (match.hits.length > 0 || MEANT_AS_PATH.test(text.trim()))) return match;
    const mentioned = mentionedIn(this.hierarchy.model, text);
    if (!mentioned || (match && mentioned.elements.length === 0 && !text.includes('\n')))
      return match;
    return { hits: this.hitsInOrder(mentioned.elements), isSet: false, error: mentioned.doubt };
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

  private resolveName(name: string): PathMatch | undefined {
    const elements = elementsNamed(this.hierarchy.model, name);
    return elements.length > 0 ? { hits: this.hitsOf(elements), isSet: false } : undefined;
  }

  private hitsOf(elements: readonly ElementRef[]): SearchHit[] {
    return this.hitsInOrder(constantsLast(this.hierarchy.model, elements));
  }

  /** Where there are several, each says its place, so that they can be told apart. */
  private hitsInOrder(elements: readonly ElementRef[]): SearchHit[] {
    const { hierarchy } = this;
    const graphs = new Set(elements.map((each) => hierarchy.parentInFile(each)?.id));
    return elements.map((each) => hitOf(hierarchy, each, graphs.size > 1));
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
