import type { ElementRef } from '../../contract/element';
import { PathSyntaxError, parsePath } from '../../contract/structure-path';
import { counted } from '../../contract/wording';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { resolvePath } from '../../hierarchy/paths';
import { isPause, type Job } from '../../model/job';
import { leafOf } from '../../model/leaves';
import { NONE, type Model, type OperationId } from '../../model/model';
import { dictionaryOf, elementsNamed } from '../mentions/dictionary';
import { isConstant } from '../operator-counts';

export interface Location {
  readonly ids: readonly OperationId[];
  /** Why `ids` are not what was meant: there are none, or one of them is meant. */
  readonly error?: string;
}

const NOT_FOUND: Location = { ids: [], error: 'nothing in the model has this name' };

/** Finds the operations that a name, or a path in any spelling, stands for. */
export class Locator {
  readonly model: Model;
  private readonly known = new Map<string, Location>();

  constructor(
    private readonly hierarchy: Hierarchy,
    private readonly foreignPaths = hierarchy.model.foreignPaths,
  ) {
    this.model = hierarchy.model;
  }

  readonly knows = (text: string): boolean => this.locate(text).ids.length > 0;

  locate(text: string): Location {
    const location = this.known.get(text) ?? this.search(text);
    // macOS may save an accent apart from its letter.
    if (location === NOT_FOUND && text.normalize() !== text) return this.locate(text.normalize());
    if (location !== NOT_FOUND) this.known.set(text, location);
    return location;
  }

  *locateAll(texts: readonly string[]): Job<Location[]> {
    const locations: Location[] = [];
    for (const text of texts) {
      if (isPause(locations.push(this.locate(text)))) yield locations.length / texts.length;
    }
    return locations;
  }

  private search(text: string): Location {
    const named = elementsNamed(this.model, text);
    if (named.length > 0) return this.oneOf(named);
    const marked = this.byMarkedName(text);
    if (marked.length > 0) return this.oneOf(marked);
    // A bare number is a measurement far more often than a debug handle.
    if (/^[-\d.,]*$/.test(text)) return NOT_FOUND;

    const own = this.byOwnPath(text);
    if (own) return this.oneOf([own]);
    const foreign = this.foreignPaths?.resolve(text);
    if (!foreign) return NOT_FOUND;
    if (foreign.error) return { ids: [], error: foreign.error };
    if (!foreign.isSet) return this.oneOf(foreign.elements);
    return { ids: foreign.elements.flatMap((element) => this.operationsOf(element)) };
  }

  /** `%name` is a value, and Python prints a name in quotes. */
  private byMarkedName(text: string): readonly ElementRef[] {
    if (text.startsWith('%')) return dictionaryOf(this.model).named(text.slice(1))?.values ?? [];
    return /^(['"]).+\1$/.test(text) ? elementsNamed(this.model, text.slice(1, -1)) : [];
  }

  private byOwnPath(text: string): ElementRef | undefined {
    if (!/\s\/\s/.test(text)) return undefined;
    try {
      const { element, missing } = resolvePath(this.hierarchy, parsePath(text));
      return missing.length === 0 ? element : undefined;
    } catch (error) {
      if (error instanceof PathSyntaxError) return undefined;
      throw error;
    }
  }

  private oneOf(elements: readonly ElementRef[]): Location {
    const all = [...new Set(elements.flatMap((element) => this.operationsOf(element)))];
    // A quantizer that drops a Relu gives its result's name to the Conv, so a comparison has both.
    const kept = all.filter((id) => id < (this.model.firstRemoved ?? Infinity));
    const ids = kept.length > 0 ? kept : all;
    if (ids.length === 0) return { ids, error: 'stands for no operation' };
    const isAmbiguous = elements.length > 1 && ids.length > 1;
    return isAmbiguous ? { ids, error: `fits ${counted(ids.length, 'operation')}` } : { ids };
  }

  /** A value stands for its producer, and a weight or an input for its readers. */
  private operationsOf({ kind, id }: ElementRef): readonly OperationId[] {
    if (leafOf(this.model, { kind, id }) !== undefined) return [id];
    if (kind !== 'value') return [];
    const { producer, users } = this.model.values[id];
    const isHeld =
      producer === NONE || (isConstant(this.model.operations[producer]) && users.length > 0);
    return isHeld ? users : [producer];
  }
}
