// Holds a program's operations to the signatures of their opset, and graphs to single definitions.
import { groupBy } from '../../../model/group-by';
import { NONE, type Graph, type Model, type Operation, type Value } from '../../../model/model';
import type { Violation } from '../../../model/validation';
import { tensorIn } from '../../../model/value-type';
import { opsetOfVersion, signaturesOf, type Signature } from './signatures';

/** The parameters with a default that Core ML's compiler is known to demand all the same. */
const DEMANDED = ['pad', 'interleave'];

/** The last specification version whose operators are known. */
const NEWEST_VERSION = 10;

/** The opset of a function. */
export interface Opset {
  readonly name: string;
  readonly version: number;
}

type Problem = Omit<Violation, 'place'>;

/** The values that are passed, by parameter. A literal setting is passed, but is no value. */
type Passed = ReadonlyMap<string, readonly Value[]>;

/** Goes through a function's operations in their order, since it follows what is constant. */
export class OperationChecker {
  private readonly constants = new Set<number>();

  constructor(
    private readonly model: Model,
    private readonly opset: Opset,
  ) {}

  check(operation: Operation): Violation[] {
    const { inputs, outputs, operator } = operation;
    const { values } = this.model;
    if (operator.trait === 'reads-shape' || inputs.every((id) => this.isConstant(values[id])))
      for (const id of outputs) this.constants.add(id);
    return [...this.problemsOf(operation)].map((problem) => ({ ...problem, place: operation }));
  }

  /** What is undefined is reported as that. */
  private isConstant({ id, layout, origin }: Value): boolean {
    return layout !== undefined || origin === 'undefined' || this.constants.has(id);
  }

  private *problemsOf(operation: Operation): Iterable<Problem> {
    const { name, origin } = operation.operator;
    const signatures = signaturesOf(name);
    const signature = signatures.findLast(({ since }) => since <= this.opset.version);
    if (signature) {
      const passed = passedTo(this.model, operation);
      yield* this.checkParameters(name, signature, passed);
      yield* this.checkTypes(name, signature, passed);
    } else if (signatures.length > 0) {
      const message = `${name} came with ${opsetOfVersion(signatures[0].since)}, and the function's opset is ${this.opset.name}`;
      yield { kind: 'newer-operator', message };
    } else if (!origin && name !== 'custom_layer') {
      const message = `No opset up to ${opsetOfVersion(NEWEST_VERSION)} has an operator ${name}`;
      yield { kind: 'unknown-operator', message, isTolerated: this.opset.version > NEWEST_VERSION };
    }
  }

  private *checkParameters(name: string, signature: Signature, passed: Passed): Iterable<Problem> {
    for (const parameter of [...signature.required, ...signature.defaulted]) {
      if (passed.has(parameter)) continue;
      const isDemanded = signature.required.includes(parameter) || DEMANDED.includes(parameter);
      yield isDemanded
        ? { kind: 'missing-parameter', message: `${name} lacks its parameter “${parameter}”` }
        : { kind: 'omitted-default', message: `${name} leaves “${parameter}” to its default` };
    }
    for (const [parameter, values] of passed) {
      if (!signature.parameters.includes(parameter)) {
        // The compiler adds attributes of its own, which look like parameters.
        const isTolerated = !signaturesOf(name).some((each) => each.parameters.includes(parameter));
        const message = `${name} has no parameter “${parameter}” in ${this.opset.name}`;
        yield { kind: 'attribute', message, isTolerated };
      } else if (
        signature.constant.includes(parameter) &&
        !values.every((each) => this.isConstant(each))
      ) {
        const message = `The parameter “${parameter}” of ${name} must be constant in ${this.opset.name}`;
        yield { kind: 'attribute', message };
      }
    }
  }

  private *checkTypes(name: string, { types }: Signature, passed: Passed): Iterable<Problem> {
    for (const { parameters, allowed } of types) {
      const typed = parameters.flatMap((parameter) =>
        (passed.get(parameter) ?? []).flatMap((value) => {
          const type = tensorIn(value.type)?.elementType;
          return type ? { parameter, type } : [];
        }),
      );
      const refused = typed.find(({ type }) => allowed?.includes(type) === false);
      const other = typed.find(({ type }) => type !== typed[0].type);
      if (refused) {
        const message = `In ${this.opset.name}, “${refused.parameter}” of ${name} takes ${allowed?.join(', ')}, not ${refused.type}`;
        yield { kind: 'element-type', message };
      } else if (other) {
        const [{ parameter, type }] = typed;
        const message = `${name} needs operands of one type, but has ${type} as “${parameter}” and ${other.type} as “${other.parameter}”`;
        yield { kind: 'type-conflict', message };
      }
    }
  }
}

export function passedTo({ values }: Model, { inputs, inputNames, attributes }: Operation): Passed {
  const passed = new Map<string, Value[]>();
  const listFor = (label: string): Value[] => {
    const parameter = label.replace(/\[\d+\]$/, '');
    const list = passed.get(parameter) ?? [];
    passed.set(parameter, list);
    return list;
  };
  for (const { name } of attributes) listFor(name);
  inputs.forEach((id, position) => listFor(inputNames?.[position] ?? '').push(values[id]));
  return passed;
}

/** `mayRedefine` tells the operations that may write to a name again. */
export function redefinitions(
  { operations, values }: Model,
  graph: Graph,
  mayRedefine: (operation: Operation) => boolean = () => false,
): Violation[] {
  const defined = [...graph.inputs, ...graph.operations.flatMap((id) => operations[id].outputs)];
  const namesakes = groupBy(defined, (id) => values[id].name || undefined);
  return [...namesakes].flatMap(([name, ids]) =>
    ids
      .slice(1)
      .map((id) => values[id])
      .filter(({ producer }) => producer === NONE || !mayRedefine(operations[producer]))
      .map((value): Violation => ({
        kind: 'redefined-value',
        place: operations[value.producer] ?? value,
        message: `“${name}” is defined ${ids.length} times`,
      })),
  );
}
