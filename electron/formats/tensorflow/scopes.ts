import { cached } from '../../model/lazily';
import type { Body } from './body';

/** A node's builder adds these in a scope of the node's name, to bring it its inputs. */
const SUPPLIERS = ['Const', 'ReadVariableOp', 'Identity', 'Enter', 'Switch'];

/** Reads the scopes out of the names of one body's nodes. A name may be a node's and a scope's. */
export class Scopes {
  /** The scopes that hold more than suppliers. */
  private readonly working = new Set<string>();
  private readonly scopeAt = cached((path: string) => (path === '' ? [] : path.split('/')));

  constructor(private readonly body: Body) {
    for (const { name, op } of body.nodes) {
      if (!SUPPLIERS.includes(op ?? '')) this.working.add(parentOf(name ?? ''));
    }
  }

  /** `dropout` ends what `dropout/mul` is part of, whereas `MatMul/Enter` only serves `MatMul`. */
  of(name: string): string[] {
    let path = this.working.has(name) ? name : parentOf(name);
    if (!this.working.has(path) && this.body.nodeNamed(path)) path = parentOf(path);
    return this.scopeAt(path);
  }
}

function parentOf(name: string): string {
  return name.slice(0, Math.max(name.lastIndexOf('/'), 0));
}
