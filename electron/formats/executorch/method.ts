import type { Attribute } from '../../model/attribute';
import { NONE, type Regions, type Graph, type OperationId, type ValueId } from '../../model/model';
import { propertyGroup } from '../../model/properties';
import type { MutableOperation } from '../../model/rows';
import type { Context } from './context';
import { regionsOf, type Jump } from './cost-rules';
import { DelegateCall } from './delegates';
import { OPERATORS, kernelStep, parameterNames, type Step } from './operators';
import { itemOf } from './storage';
import type { Call, ChainTable, MethodTable } from './tables';
import { Slots } from './values';

/** Returns the choices and loops that its jumps make. */
export function readMethod(context: Context, method: MethodTable, graph: Graph): Regions {
  const slots = new Slots(context, graph, method.values);
  for (const index of method.inputs) slots.write(index, 'input');
  const chains = method.chains.map((chain, index) =>
    new ChainReader(context, method, graph, slots, index).read(chain),
  );
  for (const index of method.outputs) graph.outputs.push(slots.read(index).id);
  slots.addUnreadWeights();
  return {
    choices: chains.flatMap(({ choices }) => choices),
    loops: chains.flatMap(({ loops }) => loops),
  };
}

/** Turns a list of instructions, which read and write slots, into operations joined by values. */
class ChainReader {
  /** The jumps so far, with the operation that each is. */
  private readonly jumps: (Jump & { operation: OperationId })[] = [];
  private position = 0;

  constructor(
    private readonly context: Context,
    private readonly method: MethodTable,
    private readonly graph: Graph,
    private readonly slots: Slots,
    private readonly chain: number,
  ) {}

  read({ instructions, stackTraces }: ChainTable): Regions {
    const operations: OperationId[] = [];
    for (const [position, { call }] of instructions.entries()) {
      this.position = position;
      const operation = this.readCall(call);
      operations.push(operation.id);
      const frames = stackTraces[position]?.frames ?? [];
      const source = frames.map(
        ({ file, line, code }) => [`${file}:${line}`, code || '-'] as const,
      );
      operation.properties = [...operation.properties, ...propertyGroup('Source', source)];
    }
    return regionsOf(operations, this.jumps);
  }

  private readCall(call: Call): MutableOperation {
    const step = (name: string, reads: number[], writes: number[] = []): Step => ({
      operator: OPERATORS.get(name),
      reads,
      writes,
    });
    switch (call?.kind) {
      case 'KernelCall': {
        const { name, overload } = itemOf(this.method.operators, call.operator, 'operator');
        const kernel = kernelStep(name, call.args, (slot) => this.slots.itemsOf(slot));
        const fullName = overload ? `${name}.${overload}` : name;
        const operation = this.add(kernel, [], fullName);
        const instruction = `instruction ${this.chain}:${this.position}`;
        this.context.runtimeNames.set(operation.id, [instruction, fullName]);
        return operation;
      }
      case 'DelegateCall': {
        const delegate = new DelegateCall(
          this.context,
          itemOf(this.method.delegates, call.delegate, 'delegate'),
        );
        const operation = this.add(delegate.step(call.args, this.slots), delegate.attributes);
        // The runtime leaves the chain out where a delegate fails.
        this.context.runtimeNames.set(operation.id, [`instruction ${this.position}`]);
        operation.properties = [
          ...operation.properties,
          ...delegate.embed({ kind: 'operation', id: operation.id }),
        ];
        return operation;
      }
      case 'JumpFalseCall': {
        const { condition, destination } = call;
        const operation = this.add(step(call.kind, [condition]), [
          { name: 'destination', value: destination },
        ]);
        const isUnconditional = operation.inputs.length === 0;
        this.jumps.push({
          operation: operation.id,
          position: this.position,
          destination,
          isUnconditional,
        });
        return operation;
      }
      case 'MoveCall':
        return this.add(step(call.kind, [call.from], [call.to]));
      case 'FreeCall':
        return this.add(step(call.kind, [call.value]));
      case undefined: {
        const operation = this.add(step('unknown', []));
        const message = `Instruction ${this.position} is of a kind that Netloupe does not know.`;
        this.context.builder.warn(message, { kind: 'operation', id: operation.id });
        return operation;
      }
    }
  }

  private add(step: Step, attributes: Attribute[] = [], kernel?: string): MutableOperation {
    const { slots } = this;
    const inputs: [name: string, value: ValueId][] = [];
    const literals: Attribute[] = [];
    parameterNames(step).forEach((name, position) => {
      const slot = step.reads[position];
      const literal = slots.literal(slot);
      const items = slots.itemsOf(slot);
      if (literal !== undefined) literals.push({ name, value: literal });
      else if (!items) inputs.push([name, slots.read(slot).id]);
      else
        items.forEach((item, i) =>
          inputs.push([`${name}[${i}]`, item < 0 ? NONE : slots.read(item).id]),
        );
    });
    for (const value of step.writes.flatMap((slot) => this.keptIfSkipped(slot)))
      inputs.push(['if skipped', value]);

    return this.context.builder.addOperation(this.graph, {
      name: '',
      operator: step.operator,
      inputs: inputs.map(([, value]) => value),
      inputNames: inputs.map(([name]) => name),
      outputs: step.writes.map((slot) => slots.write(slot, 'result').id),
      attributes: [...literals, ...attributes],
      properties: propertyGroup('Instruction', [
        ['Index', this.position],
        ['Kernel', kernel],
      ]),
    });
  }

  /** Where a jump may skip this instruction, a slot may keep the result that it had before the jump. */
  private keptIfSkipped(slot: number): ValueId[] {
    const earlier = this.slots.latest(slot);
    if (!earlier || earlier.producer === NONE) return [];
    const mayBeSkipped = this.jumps.some(
      ({ operation, destination }) => operation > earlier.producer && destination > this.position,
    );
    return mayBeSkipped ? [earlier.id] : [];
  }
}
