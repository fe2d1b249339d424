import type { FunctionProto, NodeProto } from './messages';

/** A node's result. In a function, `index` counts within the named output. */
export interface Port {
  readonly node: NodeProto;
  readonly output?: string;
  readonly index: number;
}

/** The target of an input: a result, or a function's parameter by its position. */
export type Source = Port | number;

const CONTROL = '^';
const REFERENCE = /^([^:]*)(?::(\D[^:]*))?(?::(\d+))?$/;
const NOTHING: readonly string[] = [];

function isControl(reference: string): boolean {
  return reference.startsWith(CONTROL);
}

export function dataInputs({ input }: NodeProto): readonly string[] {
  return input?.some(isControl) ? input.filter((each) => !isControl(each)) : (input ?? NOTHING);
}

/** The names of the nodes that it waits for. */
export function controlInputs({ input }: NodeProto): readonly string[] {
  if (!input?.some(isControl)) return NOTHING;
  return input.filter(isControl).map((reference) => reference.slice(CONTROL.length));
}

/** The nodes of the top graph or of a function, and what their inputs refer to. */
export class Body {
  private readonly byName = new Map<string, NodeProto>();
  private readonly parameters = new Map<string, number>();

  constructor(
    readonly nodes: readonly NodeProto[],
    /** The function that this is the body of; undefined for the top graph. */
    readonly definition?: FunctionProto,
  ) {
    for (const node of nodes) this.byName.set(node.name ?? '', node);
    definition?.signature?.inputArg?.forEach(({ name }, i) => this.parameters.set(name ?? '', i));
  }

  get name(): string {
    return this.definition?.signature?.name ?? '';
  }

  get parameterCount(): number {
    return this.definition?.signature?.inputArg?.length ?? 0;
  }

  /** A function's return values, as references. One that it lacks is the result's own name. */
  get returned(): string[] {
    const { signature, ret } = this.definition ?? {};
    const references = new Map(Object.entries(ret ?? {}));
    return signature?.outputArg?.map(({ name }) => references.get(name ?? '') ?? name ?? '') ?? [];
  }

  nodeNamed(name: string): NodeProto | undefined {
    return this.byName.get(name);
  }

  dependenciesOf(node: NodeProto): NodeProto[] {
    return controlInputs(node).flatMap((name) => this.byName.get(name) ?? []);
  }

  /** Takes `name`, `name:2` and `name:output:2`. */
  sourceOf(reference: string): Source | undefined {
    const parts = reference.includes(':') ? REFERENCE.exec(reference) : null;
    const [name, output] = [parts?.[1] ?? reference, parts?.[2]];
    const parameter = output === undefined ? this.parameters.get(name) : undefined;
    const node = this.byName.get(name);
    return parameter ?? (node && { node, output, index: Number(parts?.[3] ?? 0) });
  }

  /** The `sourceOf` a reference, past the identities that only hand a value on. */
  originOf(reference: string | undefined): Source | undefined {
    let source = reference === undefined ? undefined : this.sourceOf(reference);
    // In a damaged file the identities may form a cycle.
    for (let step = 0; step < this.nodes.length; step++) {
      if (typeof source !== 'object' || source.node.op !== 'Identity') break;
      source = this.sourceOf(dataInputs(source.node)[0] ?? '');
    }
    return source;
  }

  /** The node at `originOf`, unless that is a parameter. */
  nodeBehind(reference: string | undefined): NodeProto | undefined {
    const origin = this.originOf(reference);
    return typeof origin === 'object' ? origin.node : undefined;
  }
}
