import type { Notice, Spelling } from '../../../contract/document-api';
import { elementKey, type ElementKey, type ElementRef } from '../../../contract/element';
import { PathSyntaxError } from '../../../contract/structure-path';
import type { DebugHandle, ForeignMatch, ForeignPaths } from '../../../model/foreign-paths';
import { addTo } from '../../../model/group-by';
import { readDebugFile } from './debug-files';
import { Handles } from './handles';
import { CoreMlPath, stepOf, type Component } from './path';
import { PathNode } from './path-node';
import {
  hasPythonPath,
  parseDebugSymbol,
  parseJsonPath,
  parsePythonPath,
  printDebugSymbol,
  toCoremltools,
  toExecuTorch,
} from './spellings';
import type { DebugSymbol } from './spellings';

/** The Core ML paths of a file, which may hold several models: a .pte has one for each delegate. */
export class PathIndex implements ForeignPaths {
  /** Where paths may start: each model, and each program in a pipeline. */
  private readonly starts: PathNode[] = [];
  private readonly places = new Map<ElementKey, PathNode>();
  private readonly byOutput = new Map<string, PathNode[]>();
  private readonly operators = new Set<string>();
  private readonly handles = new Handles();

  get programs(): PathNode[] {
    return this.starts.filter(({ component }) => component.type === 'program');
  }

  add(parent: PathNode | undefined, component: Component, element: ElementRef): PathNode {
    return this.register(new PathNode(element, component, parent));
  }

  /** An operation goes by its first output and is found by any. One without outputs has no path. */
  addOperation(
    block: PathNode,
    element: ElementRef,
    operator: string,
    outputs: readonly string[],
  ): PathNode | undefined {
    if (outputs.length === 0) return undefined;
    const place = new PathNode(element, { type: 'operation', name: outputs[0] }, block, operator);
    this.operators.add(operator);
    for (const name of outputs) {
      block.adopt({ type: 'operation', name }, place);
      addTo(this.byOutput, name, place);
    }
    return this.register(place);
  }

  spellingsOf(element: ElementRef): Spelling[] {
    const place = this.places.get(elementKey(element));
    if (!place) return [];
    const { path, operator } = place;
    const output = path.outputName;
    const components = toExecuTorch(path);
    const spellings = [
      components && { label: 'ExecuTorch JSON', text: JSON.stringify(components) },
      { label: 'coremltools JSON', text: JSON.stringify(toCoremltools(path)) },
      output && operator && { label: 'debug symbol', text: printDebugSymbol({ output, operator }) },
    ];
    return spellings.filter((spelling) => typeof spelling === 'object');
  }

  componentsOf(element: ElementRef): object[] | undefined {
    const place = this.places.get(elementKey(element));
    return place && toExecuTorch(place.path);
  }

  handlesOf(element: ElementRef): readonly DebugHandle[] {
    const place = this.places.get(elementKey(element));
    return place ? this.handles.of(place) : [];
  }

  /** A file that the user chose gives what handles it can. One that was only found must fit wholly. */
  attach(
    fileName: string,
    content: unknown,
    { programs = this.programs, mustFitWholly = false } = {},
  ): Notice | null {
    const entries = readDebugFile(content);
    return entries ? this.handles.apply(fileName, entries, programs, mustFitWholly) : null;
  }

  withHandles(fileName: string, content: unknown): { paths: PathIndex; notice: Notice } | null {
    const paths: PathIndex = Object.assign(new PathIndex(), this, {
      handles: this.handles.copy(),
    } as object);
    const notice = paths.attach(fileName, content);
    return notice && { paths, notice };
  }

  resolve(text: string): ForeignMatch | null {
    if (/^(\[\s*[{\]]|\{)/.test(text)) return this.resolveParsed(() => parseJsonPath(text));
    if (hasPythonPath(text)) return this.resolveParsed(() => parsePythonPath(text));
    const handle = /^(handle\s*)?(\d+)$/i.exec(text);
    if (handle) return this.resolveHandle(Number(handle[2]), handle[1] !== undefined);
    const path = CoreMlPath.fromText(text);
    if (path) return path.parent ? this.resolvePath(path) : null;
    const symbol = parseDebugSymbol(text);
    return symbol ? this.resolveSymbol(symbol) : null;
  }

  private register(place: PathNode): PathNode {
    const { parent, component, element } = place;
    parent?.adopt(component, place);
    if (!parent || component.type === 'program') this.starts.push(place);
    this.places.set(elementKey(element), place);
    return place;
  }

  private resolveParsed(parse: () => CoreMlPath): ForeignMatch {
    try {
      return this.resolvePath(parse());
    } catch (error) {
      if (error instanceof PathSyntaxError) return matchOf([], error.message);
      throw error;
    }
  }

  private resolvePath(path: CoreMlPath): ForeignMatch {
    const { components } = path;
    const reached = this.starts
      .filter(({ component }) => component.type === components[0].type)
      .map((start) => start.follow(path));
    const max = reached.reduce((deepest, { depth }) => Math.max(deepest, depth), 0);
    const places = reached.filter(({ depth }) => depth === max).map(({ place }) => place);
    if (max === components.length) return matchOf(places);
    const found = max === 0 ? 'The model' : new CoreMlPath(components.slice(0, max)).toString();
    return matchOf(places, `${found} has no ${describe(components[max])}.`);
  }

  private resolveSymbol({ output, operator }: DebugSymbol): ForeignMatch | null {
    const namesakes = this.byOutput.get(output) ?? [];
    const places = namesakes.filter((place) => place.operator === operator);
    if (places.length > 0) return matchOf(places);
    if (namesakes.length > 0) {
      const maker = namesakes[0].operator;
      return matchOf(namesakes, `“${output}” is the output of ${maker}, not of ${operator}.`);
    }
    // Names hold colons too, so without a known operator this may be a word to filter by.
    const isOperator = this.operators.has(operator);
    return isOperator ? matchOf([], `No operation has the output “${output}”.`) : null;
  }

  /** A bare number that is no handle may be a word to filter by. */
  private resolveHandle(handle: DebugHandle, isSpelledOut: boolean): ForeignMatch | null {
    const places = this.handles.placesOf(handle);
    if (places.length > 0) return { ...matchOf(places), isSet: true };
    if (!isSpelledOut) return null;
    const error = this.handles.isEmpty
      ? 'The model has no debug handles; they come from its debug_info.json.'
      : `No operation has the debug handle ${handle}.`;
    return matchOf([], error);
  }
}

function matchOf(places: readonly PathNode[], error?: string): ForeignMatch {
  return { elements: places.map(({ element }) => element), isSet: false, error };
}

function describe(component: Component): string {
  if (component.type === 'operation') return `operation with the output “${component.name}”`;
  return 'name' in component ? `${component.type} “${component.name}”` : stepOf(component);
}
