import { InputError } from '../../../io/input-error';
import { asArray, asObject, asString, type JsonObject } from '../../../io/json';
import type { ModelBuilder } from '../../../model/builder';
import { NONE, type Declaration, type Graph, type Operation } from '../../../model/model';
import type { ValueOrigin } from '../../../model/model';
import type { MutableValue } from '../../../model/rows';
import { warnOfUndefined, warnOfUnreadable } from '../../warnings';
import type { Annotator } from '../annotations';
import { setConstant } from '../constants';
import { asHint } from '../hints';
import { nameIn, readAttributes } from './attributes';
import { TABLE, entryOfOperator, operatorOf } from './operators';
import { readType } from './types';

const PARAMETER = 'p';
/** The id of an optional operand that is left out. */
const ABSENT = 0;
const REGION_NAMES = new Map([
  ['if', ['then', 'else']],
  ['while', ['body']],
]);

/** Turns PIR's blocks into graphs. Each value is written once, and has an id of its own. */
export class BlockReader {
  readonly weights: MutableValue[] = [];
  readonly outputs: Declaration[] = [];
  private readonly values = new Map<unknown, MutableValue>();
  /** Values have no names, so those that are fetched take the name that callers know. */
  private readonly fetchedAs = new Map<unknown, string>();

  constructor(
    private readonly builder: ModelBuilder,
    private readonly annotator: Annotator,
  ) {}

  read(block: JsonObject, graph: Graph): void {
    const operations = asArray(block.ops).map(asObject);
    for (const each of operations) {
      if (operatorOf(asString(each['#'])).name !== 'fetch') continue;
      this.fetchedAs.set(asObject(asArray(each.I)[0])['%'], nameIn(asArray(each.A)));
    }
    for (const argument of asArray(block.args).map(asObject)) {
      this.define(graph, argument['#'], argument.TT, 'input');
    }
    for (const each of operations) {
      if (each['#'] === PARAMETER) this.readParameter(each, graph);
      else this.readOperation(each, graph);
    }
  }

  private readParameter(json: JsonObject, graph: Graph): void {
    const name = asString(asArray(json.A)[3]);
    const result = asObject(json.O);
    const value = this.define(graph, result['%'], result.TT, 'result', name);
    this.weights.push(value);
    const operator = operatorOf(PARAMETER);
    this.builder.addOperation(graph, { name, operator, inputs: [], outputs: [value.id] });
  }

  private readOperation(json: JsonObject, graph: Graph): void {
    const operator = operatorOf(asString(json['#']));
    const annotated = readAttributes(asArray(json.A), this.annotator);
    const inputs = asArray(json.I).map((operand) => this.use(asObject(operand)['%'], graph));
    while (inputs.length > 0 && inputs.at(-1) === undefined) inputs.pop();
    const results = asArray(json.O).map(asObject);

    // A marker of a graph's input or output has no results, and points at that value.
    let outputs: MutableValue[] = [];
    if (operator.name === 'data' || operator.name === 'feed') {
      const name = nameIn(asArray(json.A));
      for (const each of results)
        inputs.push(this.define(graph, each['%'], each.TT, 'input', name));
    } else if (operator.name === 'fetch' || operator.name === 'yield') {
      this.markOutputs(
        graph,
        inputs,
        results,
        operator.name === 'fetch' && nameIn(asArray(json.A)),
      );
    } else {
      outputs = results.map((each) => this.define(graph, each['%'], each.TT, 'result'));
    }

    const operation = this.builder.addOperation(graph, {
      name: '',
      operator,
      inputs: inputs.map((input) => input?.id ?? NONE),
      outputs: outputs.map(({ id }) => id),
      firstConstantOperand: TABLE.firstConstantOperand(entryOfOperator(operator), inputs),
      ...annotated,
    });
    warnOfUnreadable(this.builder, operation);
    if (operator.trait === 'constant') setConstant(this.builder, outputs[0], operation.attributes);
    asArray(json.regions).forEach((region, i) => this.readRegion(asObject(region), i, operation));
  }

  private markOutputs(
    graph: Graph,
    values: readonly (MutableValue | undefined)[],
    results: readonly JsonObject[],
    fetchedAs: string | false,
  ): void {
    for (const value of values) {
      if (!value) continue;
      graph.outputs.push(value.id);
      if (fetchedAs !== false) this.outputs.push({ name: fetchedAs, type: value.type });
      for (const result of results) this.values.set(result['%'], value);
    }
  }

  private readRegion(region: JsonObject, position: number, owner: Operation): void {
    const name = REGION_NAMES.get(owner.operator.name)?.[position] ?? `region ${position}`;
    for (const block of asArray(region.blocks).map(asObject)) {
      const parent = { kind: 'operation', id: owner.id } as const;
      this.read(block, this.builder.addGraph({ name, parent }));
    }
  }

  private define(
    graph: Graph,
    id: unknown,
    type: unknown,
    origin: ValueOrigin,
    name = '',
  ): MutableValue {
    if (typeof id !== 'number' && typeof id !== 'string') {
      throw new InputError('it is damaged: one of its values has no id');
    }
    const label = name || this.fetchedAs.get(id) || `%${String(id).replace('-', 'arg')}`;
    const value = this.builder.addValue(graph, label, origin);
    const isGiven = origin === 'input' && graph.owner === NONE;
    value.type = isGiven ? readType(type) : asHint(readType(type));
    this.values.set(id, value);
    return value;
  }

  private use(id: unknown, graph: Graph): MutableValue | undefined {
    if (id === ABSENT) return undefined;
    const known = this.values.get(id);
    if (known) return known;
    const value = this.define(graph, id, undefined, 'undefined');
    warnOfUndefined(this.builder, value);
    return value;
  }
}
