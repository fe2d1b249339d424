import { addTo } from '../../model/group-by';
import { compareNaturally } from '../../model/natural-order';
import { Body } from './body';
import type { GraphProto, NodeProto } from './messages';

/** A place where a node names a function. */
export interface Use {
  readonly caller: Body;
  readonly node: NodeProto;
  /** The attribute that names it, such as `then_branch`; empty where the node's operator does. */
  readonly role: string;
  readonly callee: Body;
}

const CALL = /^(Stateful)?PartitionedCall$/;
const CHOICE = /^(_|Stateless)?(If|Case)$/;
const LOOP = /^(_|Stateless)?While$/;
/** These roles come first, and others follow by name. */
const FIRST_ROLES = ['cond', 'then_branch'];
const NO_USES: readonly Use[] = [];

/** Whether a node runs one function on its inputs, and gives that function's results. */
export function isCall({ node, role }: Use): boolean {
  return role === '' || CALL.test(node.op ?? '');
}

export function isLoop({ node }: Use): boolean {
  return LOOP.test(node.op ?? '');
}

/** The node's input that becomes the function's first parameter, where that is known. */
export function firstArgument(use: Use): number | undefined {
  if (isCall(use) || isLoop(use)) return 0;
  return CHOICE.test(use.node.op ?? '') ? 1 : undefined;
}

/** A graph, its functions, and which nodes run which. */
export class Library {
  readonly top: Body;
  readonly functions: readonly Body[];
  private readonly byName: ReadonlyMap<string, Body>;
  private readonly byNode = new Map<NodeProto, Use[]>();
  private readonly byCallee = new Map<Body, Use[]>();
  /** The functions that nodes name, but that the file lacks. */
  readonly missing = new Set<string>();

  constructor({ node, library }: GraphProto) {
    this.top = new Body(node ?? []);
    this.functions = (library?.function ?? []).map((each) => new Body(each.nodeDef ?? [], each));
    this.byName = new Map(this.functions.map((body) => [body.name, body]));
    for (const body of this.bodies) {
      for (const each of body.nodes) this.findUses(body, each);
    }
  }

  get bodies(): Body[] {
    return [this.top, ...this.functions];
  }

  functionNamed(name: string): Body | undefined {
    return this.byName.get(name);
  }

  usesBy(node: NodeProto): readonly Use[] {
    return this.byNode.get(node) ?? NO_USES;
  }

  usesOf(callee: Body): readonly Use[] {
    return this.byCallee.get(callee) ?? NO_USES;
  }

  /** These bodies and all that they run, each after the functions that it runs. */
  calleesFirst(roots: readonly Body[]): Body[] {
    const seen = new Set<Body>();
    const order: Body[] = [];
    const pending = roots.toReversed().map((body) => ({ body, isEntered: false }));
    for (let next; (next = pending.pop());) {
      const { body, isEntered } = next;
      if (isEntered) order.push(body);
      if (seen.has(body)) continue;
      seen.add(body);
      pending.push({ body, isEntered: true });
      for (const { callee } of body.nodes.flatMap((node) => this.usesBy(node)).reverse()) {
        pending.push({ body: callee, isEntered: false });
      }
    }
    return order;
  }

  private findUses(caller: Body, node: NodeProto): void {
    const uses: Use[] = [];
    const add = (role: string, name: string | null | undefined): void => {
      const callee = this.byName.get(name ?? '');
      if (callee) uses.push({ caller, node, role, callee });
      else if (role && name) this.missing.add(name);
    };
    add('', node.op);
    for (const name in node.attr) {
      if (name.startsWith('_')) continue;
      const { func, list } = node.attr[name];
      if (func) add(name, func.name);
      list?.func?.forEach((each, i) => add(`${name}[${i}]`, each.name));
    }
    if (uses.length === 0) return;
    this.byNode.set(node, uses.sort(inOrderOfRoles));
    for (const use of uses) addTo(this.byCallee, use.callee, use);
  }
}

function inOrderOfRoles(a: Use, b: Use): number {
  const rank = ({ role }: Use): number => Number(!FIRST_ROLES.includes(role));
  return rank(a) - rank(b) || compareNaturally(a.role, b.role);
}
