// Follows a module's `forward` over symbols, and lists the operators that it calls. Nothing is run.
import {
  Call,
  Dictionary,
  Sequence,
  attributesOf,
  itemsOf,
  type Pickled,
} from '../../../io/pickle/values';
import { memoized } from '../../../model/memoize';
import { SCRIPT_CLASS, unwrapped } from '../contents';
import { shortClassName } from '../entries';
import type { CallExpression, Expression } from '../expression';
import { relativePath, type Scope } from '../graph-writer';
import type { Target } from '../operators';
import { NotTraced, type Code, type Routine, type ScriptClass } from './code';
import { isQuantizedConvolution, unpack, type Unpacking } from './packed';
import { Computed, Listed, Stored, Unbound } from './terms';
import type { Term, TracedArgument, TracedCall } from './terms';

export interface Script extends Pick<Unpacking, 'integersAt'> {
  readonly code: Code;
  readonly root: Pickled;
  readonly constants: Pickled;
}

export interface Trace {
  readonly inputs: readonly { readonly term: Computed; readonly type: string }[];
  readonly calls: readonly TracedCall[];
  readonly outputs: readonly (Computed | Stored)[];
}

interface Frame {
  readonly variables: Map<string, Term>;
  readonly scope: Scope;
  /** The path of the module whose code this is. */
  readonly module: string;
}

/** Expressions and calls inside each other. More would overflow the stack. */
const MAX_DEPTH = 400;
/** A call becomes an operation, which takes more time and memory than any other step. */
const STEPS_A_CALL = 10;
/** Calls inside calls can multiply without end. This is enough for about 200,000 operations. */
const MAX_STEPS = 5_000_000;
const CASTS = ['int', 'float', 'bool', 'annotate', 'unchecked_cast'];
/** These change a list or a dictionary that other names may stand for too. */
const MUTATIONS = ['append', 'extend', 'insert', 'pop', 'clear', 'update', '_set_item'];

const attributeMapOf = memoized((object: Call) => new Map(attributesOf(object)));

/** Throws `NotTraced` if the code is more than a list of calls. */
export function traceForward({ code, root, constants, integersAt }: Script): Trace {
  return new Tracer(code, itemsOf(constants), integersAt).trace(new Stored('', root));
}

class Tracer {
  private readonly calls: TracedCall[] = [];
  private readonly nameCounts = new Map<string, number>();
  /** The results that something has read whole, and those that were unpacked before that. */
  private readonly isRead = new Set<Computed>();
  private readonly replaced = new Map<Term, Listed>();
  private depth = 0;
  private steps = 0;

  constructor(
    private readonly code: Code,
    private readonly constants: readonly Pickled[],
    private readonly integersAt: Unpacking['integersAt'],
  ) {}

  trace(root: Stored): Trace {
    const forward = this.classOf(root)?.method('forward');
    if (!forward) throw new NotTraced('has no “forward”');
    const inputs = forward.parameters
      .slice(1)
      .map(({ name, type }) => ({ term: new Computed(name), type }));
    for (const { term } of inputs) this.nameCounts.set(term.name, 1);
    const passed = [root, ...inputs.map(({ term }) => term)].map((term) => ({ term }));
    const result = this.run(forward, passed, { names: [], classes: [] }, '');
    return { inputs, calls: this.calls, outputs: this.tensorsIn(result) };
  }

  private tensorsIn(term: Term): (Computed | Stored)[] {
    if (term instanceof Computed || term instanceof Stored) return [term];
    if (!(term instanceof Listed)) return [];
    this.spend(term.size);
    if (term.depth > MAX_DEPTH) throw new NotTraced('is nested too deeply');
    return term.items.flatMap((item) => this.tensorsIn(item));
  }

  private nested<Result>(work: () => Result): Result {
    this.spend(1);
    if (++this.depth > MAX_DEPTH) throw new NotTraced('is nested too deeply');
    const result = work();
    this.depth--;
    return result;
  }

  private spend(steps: number): void {
    if ((this.steps += steps) > MAX_STEPS) throw new NotTraced('is too long to follow');
  }

  private run(
    routine: Routine,
    passed: readonly TracedArgument[],
    scope: Scope,
    module: string,
  ): Term {
    const frame = { variables: new Map<string, Term>(), scope, module };
    routine.parameters.forEach(({ name, usual }, position) => {
      const given = passed.find((each, i) => (each.name ? each.name === name : i === position));
      this.spend(passed.length);
      frame.variables.set(name, given ? given.term : usual ? this.evaluate(usual, frame) : null);
    });
    for (const { target, value } of routine.body) {
      const term = this.evaluate(value, frame);
      if (!target) return term;
      this.assign(target, term, frame);
    }
    return null;
  }

  private assign(target: Expression, term: Term, frame: Frame): void {
    if (target.kind === 'name') return void frame.variables.set(target.name, term);
    if (target.kind !== 'tuple') throw new NotTraced('changes an attribute');
    if (target.items.length === 0) return;
    const items = this.unpacked(term, target.items.length);
    target.items.forEach((item, i) => this.assign(item, items[i], frame));
  }

  /** Only unpacking tells how many results a call has. */
  private unpacked(term: Term, count: number): readonly Term[] {
    if (term instanceof Listed && term.items.length === count) return term.items;
    if (!(term instanceof Computed)) throw new NotTraced('unpacks something that is no tuple');
    const { call, name } = term;
    const hasSeveral = call?.outputs[0] === term && !call.isUnpacked && call.target.name !== 'size';
    if (!hasSeveral || this.isRead.has(term)) {
      return Array.from({ length: count }, (_, i) => this.itemOf(term, i, call?.scope));
    }
    call.outputs = Array.from({ length: count }, (_, i) => new Computed(`${name}:${i}`));
    call.isUnpacked = true;
    this.replaced.set(term, new Listed(call.outputs));
    return call.outputs;
  }

  /** An item of a list or a tuple that only a run has. */
  private itemOf(
    owner: Computed,
    index: Term,
    scope: Scope = { names: [], classes: [] },
  ): Computed {
    return this.addCall(
      { space: 'implied', name: 'getitem' },
      [
        { name: 'self', term: owner },
        { name: 'index', term: index },
      ],
      scope,
    );
  }

  private evaluate(expression: Expression, frame: Frame): Term {
    const all = (items: readonly Expression[]): Term[] =>
      items.map((item) => this.evaluate(item, frame));
    return this.nested(() => {
      switch (expression.kind) {
        case 'literal':
          return expression.value;
        case 'name': {
          const term = frame.variables.get(expression.name);
          return term === undefined
            ? new Unbound(expression.name)
            : (this.replaced.get(term) ?? term);
        }
        case 'tuple':
        case 'list':
          return new Listed(all(expression.items));
        case 'dictionary': {
          const terms = all(expression.items);
          const [keys, items] = [0, 1].map((side) => terms.filter((_, i) => i % 2 === side));
          return new Listed(items, keys);
        }
        case 'attribute':
          return this.attribute(this.evaluate(expression.owner, frame), expression.name, frame);
        case 'subscript':
          return this.subscript(
            this.evaluate(expression.owner, frame),
            all(expression.items)[0] ?? null,
            frame,
          );
        case 'call':
          return this.call(expression, frame);
      }
    });
  }

  private subscript(owner: Term, index: Term, { scope }: Frame): Term {
    // A type, such as `List[int]`.
    if (owner instanceof Unbound) return owner;
    if (owner instanceof Computed) return this.itemOf(owner, index, scope);
    const position = owner instanceof Listed && owner.keys ? owner.keys.indexOf(index) : index;
    const item =
      owner instanceof Listed && typeof position === 'number'
        ? owner.items.at(position)
        : undefined;
    if (item === undefined) throw new NotTraced('takes an item that only a run would know');
    return item;
  }

  private attribute(owner: Term, name: string, frame: Frame): Term {
    if (owner instanceof Unbound) {
      if (owner.name !== 'CONSTANTS') return new Unbound(`${owner.name}.${name}`);
      const constant = this.constants.at(Number(name.slice(1)));
      if (constant !== undefined) return this.termOf(`CONSTANTS.${name}`, constant);
    } else if (owner instanceof Listed && owner.keys?.includes(name)) {
      return this.subscript(owner, name, frame);
    } else if (owner instanceof Stored && owner.value instanceof Call) {
      const value = attributeMapOf(owner.value).get(name);
      if (value !== undefined)
        return this.termOf(owner.path ? `${owner.path}.${name}` : name, value);
      if (name === '_packed_params' && isQuantizedConvolution(owner)) return owner;
      const constant = this.classOf(owner)?.constant(name);
      if (constant) return this.evaluate(constant, frame);
    }
    throw new NotTraced(`reads “${name}”, which is not stored`);
  }

  private termOf(path: string, given: Pickled): Term {
    const value = unwrapped(given);
    if (typeof value !== 'object' || value === null) return value;
    return this.nested(() => {
      if (value instanceof Sequence) {
        this.spend(value.items.length);
        return new Listed(value.items.map((item, i) => this.termOf(`${path}.${i}`, item)));
      }
      if (!(value instanceof Dictionary)) return new Stored(path, value);
      this.spend(value.entries.length);
      const keys = value.entries.map(([key], i) => (typeof key === 'object' ? i : key));
      return new Listed(
        value.entries.map(([, item], i) => this.termOf(`${path}.${keys[i]}`, item)),
        keys,
      );
    });
  }

  private classOf({ value }: Stored): ScriptClass | undefined {
    return value instanceof Call && SCRIPT_CLASS.test(value.name)
      ? this.code.classNamed(value.name)
      : undefined;
  }

  private call({ callee, items, keywords }: CallExpression, frame: Frame): Term {
    const method = callee.kind === 'attribute' ? callee.name : undefined;
    const owner = this.evaluate(callee.kind === 'attribute' ? callee.owner : callee, frame);
    const passed = items.map((item, i) => ({
      name: keywords[i],
      term: this.evaluate(item, frame),
    }));
    if (owner instanceof Unbound)
      return this.callNamed(method ? `${owner.name}.${method}` : owner.name, passed, frame);

    const routine =
      owner instanceof Stored && method ? this.classOf(owner)?.method(method) : undefined;
    if (!routine || !(owner instanceof Stored))
      throw new NotTraced(`calls “${method ?? '?'}”, which it does not define`);
    const scope = owner.path === frame.module ? frame.scope : scopeIn(frame, owner, method ?? '');
    return this.run(routine, [{ term: owner }, ...passed], scope, owner.path);
  }

  private callNamed(name: string, passed: readonly TracedArgument[], frame: Frame): Term {
    const [first = null, second = null] = passed.map(({ term }) => term);
    const steps = name.split('.');
    if (CASTS.includes(name)) return passed.length > 1 ? second : first;
    if (name === 'getattr' && typeof second === 'string')
      return this.attribute(first, second, frame);
    if (name === 'torch.device') return typeof first === 'string' ? first : 'device';
    if (name === 'ops.prim.device' || name === 'ops.prim.layout')
      return `the ${steps[2]} of a tensor`;
    if (/^ops\.prim\.(min|max|abs)$/.test(name)) {
      return this.addCall({ space: 'implied', name: steps[2] }, passed, frame.scope);
    }
    if (name.startsWith('ops.prim.')) return first;
    if (steps[0] === 'ops' && steps.length === 3)
      return this.addCall({ space: steps[1], name: steps[2] }, passed, frame.scope);
    if (steps[0] === 'torch' && steps.length === 2) {
      if (MUTATIONS.includes(steps[1])) throw new NotTraced('changes a list');
      return this.addCall({ space: 'aten', name: steps[1] }, passed, frame.scope);
    }
    const routine = this.code.functionNamed(name);
    if (routine) return this.run(routine, passed, frame.scope, frame.module);
    const fields = this.code.classNamed(name)?.fields;
    if (fields)
      return new Listed(
        passed.map(({ term }) => term),
        fields,
      );
    throw new NotTraced(`calls “${name}”, which it does not define`);
  }

  private addCall(target: Target, given: readonly TracedArgument[], scope: Scope): Computed {
    const unpacking = { termOf: this.termOf.bind(this), integersAt: this.integersAt };
    const packed = given.map(({ term }) =>
      term instanceof Stored ? unpack(term, target.name, unpacking) : undefined,
    );
    const passed = [...given.filter((_, i) => !packed[i]), ...packed.flatMap((each) => each ?? [])];
    for (const { term } of passed) {
      for (const read of this.tensorsIn(term)) if (read instanceof Computed) this.isRead.add(read);
    }
    // As torch.export names its nodes: `linear`, `linear_1`.
    const count = this.nameCounts.get(target.name) ?? 0;
    this.nameCounts.set(target.name, count + 1);
    const name = count > 0 ? `${target.name}_${count}` : target.name;
    const call: TracedCall = { name, target, arguments: passed, scope, outputs: [] };
    call.outputs = [new Computed(name, call)];
    this.spend(STEPS_A_CALL);
    this.calls.push(call);
    return call.outputs[0];
  }
}

/** Tracing gives a module's second call the method `forward1`, which torch.export would mark with `@1`. */
function scopeIn({ scope, module }: Frame, { path, value }: Stored, method: string): Scope {
  const call = /^forward(\d+)$/.exec(method)?.[1];
  return {
    names: [...scope.names, relativePath(path, module) + (call ? `@${call}` : '')],
    classes: [...scope.classes, value instanceof Call ? shortClassName(value.name) : ''],
  };
}
