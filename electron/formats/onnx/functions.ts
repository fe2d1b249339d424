import type { ModelBuilder } from '../../model/builder';
import type { Graph } from '../../model/model';
import type { Operator } from '../../model/operator';
import { readAttribute } from './attributes';
import type { FunctionProto, NodeProto } from './messages';
import { domainName } from './operators';
import { functionProperties } from './properties';
import type { TensorReader } from './tensors';

export interface LocalFunction {
  readonly definition: FunctionProto;
  readonly graph: Graph;
  /** The function as its callers see it. */
  readonly operator: Operator;
}

/** A model's own functions. All are declared before any is read, since they call one another. */
export class FunctionTable {
  readonly all: LocalFunction[];
  private readonly byKey: Map<string, LocalFunction>;

  constructor(definitions: readonly FunctionProto[], builder: ModelBuilder, tensors: TensorReader) {
    const parent = definitions.length > 0 ? builder.addContainer({ name: 'functions' }) : undefined;
    this.all = definitions.map((definition) => ({
      definition,
      operator: operatorOf(definition, tensors),
      graph: builder.addGraph({
        name: [definition.name, definition.overload].filter(Boolean).join(':'),
        tag: 'function',
        parent,
        properties: functionProperties(definition),
      }),
    }));
    this.byKey = new Map(
      this.all.map((each) => [keyOf(each.definition, each.definition.name), each]),
    );
  }

  calledBy(node: NodeProto): LocalFunction | undefined {
    return this.all.length > 0 ? this.byKey.get(keyOf(node, node.opType)) : undefined;
  }
}

function keyOf(
  { domain, overload }: NodeProto | FunctionProto,
  name: string | null | undefined,
): string {
  return JSON.stringify([domainName(domain), name ?? '', overload ?? '']);
}

function operatorOf(definition: FunctionProto, tensors: TensorReader): Operator {
  return {
    name: definition.name ?? '',
    kind: 'control',
    inputs: (definition.input ?? []).map((name) => ({ name })),
    outputs: (definition.output ?? []).map((name) => ({ name })),
    defaults: (definition.attributeProto ?? []).map((each) => readAttribute(each, tensors, false)),
    summary: 'Calls a function that this model defines.',
    origin: domainName(definition.domain),
  };
}
