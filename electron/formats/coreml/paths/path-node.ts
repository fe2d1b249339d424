import type { ElementRef } from '../../../contract/element';
import { CoreMlPath, stepOf, type Component } from './path';

/** An element that has a Core ML path, in the tree of all those of its model. */
export class PathNode {
  private children: Map<string, PathNode> | undefined;

  constructor(
    readonly element: ElementRef,
    readonly component: Component,
    readonly parent: PathNode | undefined,
    /** Only an operation of an ML Program has an operator. */
    readonly operator?: string,
  ) {}

  get path(): CoreMlPath {
    return new CoreMlPath(this.components());
  }

  /** The ML Program that it is part of. */
  get program(): PathNode | undefined {
    return this.component.type === 'program' ? this : this.parent?.program;
  }

  /** The first to claim a component keeps it. */
  adopt(component: Component, child: PathNode): void {
    this.children ??= new Map();
    if (!this.children.has(stepOf(component))) this.children.set(stepOf(component), child);
  }

  /** Follows a path that starts here as far as it goes. `depth` counts the components found. */
  follow(path: CoreMlPath, depth = 1): { place: PathNode; depth: number } {
    const component = path.components.at(depth);
    const next = component && this.children?.get(stepOf(component));
    return next ? next.follow(path, depth + 1) : { place: this, depth };
  }

  private components(): Component[] {
    return [...(this.parent?.components() ?? []), this.component];
  }
}
