// Builds one graph of a network. A nested model's layers are added at each of its calls, in a scope.
import { asArray, asObject, asString, isObject, type JsonObject } from '../../io/json';
import { checkLimit } from '../../io/limits';
import type { Attribute } from '../../model/attribute';
import type { ModelBuilder } from '../../model/builder';
import { cached, memoized } from '../../model/memoize';
import type { Graph, Operation } from '../../model/model';
import { parameterName } from '../../model/operator';
import { propertyGroup } from '../../model/properties';
import type { MutableValue } from '../../model/rows';
import type { Tensor } from '../../model/tensor/tensor';
import { undefinedValue } from '../warnings';
import { attributesOf, trainingFactsOf, valueOf } from './attributes';
import { Reference, leavesOf, referencesIn, tensorType, type Call } from './calls';
import { constantOf, isTensorArgument } from './constants';
import type { Layer, Network } from './network';
import { isMapped, operatorOf } from './operators';
import { inputNameOf } from './roles';
import { serialized, untupled } from './serialized';
import type { Weights } from './weights';
import { wiringOf, type Step } from './wiring';

/** The nested models around a layer, outermost first. */
interface Scope {
  readonly names: readonly string[];
  readonly classes: readonly string[];
}

type Resolve = (reference: Reference) => MutableValue;

/** What all the calls of a layer have in common. */
const describe = memoized(({ config, json }: Layer) => ({
  attributes: attributesOf(config),
  properties: [
    ...propertyGroup('Training', trainingFactsOf(config)),
    ...propertyGroup('Python', [
      ['Module', asString(json.module)],
      ['Registered as', asString(json.registered_name)],
    ]),
  ],
}));

export class GraphReader {
  /** The layer and the scope of each operation, by its id. */
  readonly origins: { readonly layer: Layer; readonly scope: Scope }[] = [];
  readonly weightValues = new Map<Tensor, MutableValue>();
  private readonly undefinedNamed = cached((name: string) =>
    undefinedValue(this.builder, this.graph, name),
  );

  constructor(
    private readonly builder: ModelBuilder,
    private readonly graph: Graph,
    private readonly weights: Weights['byLayer'],
  ) {}

  /** Returns the outputs. */
  read(network: Network): MutableValue[] {
    checkLimit('operations', wiringOf(network).totalSteps);
    const types = new Map(network.layers.map(({ name, inputType }) => [name, inputType]));
    const inputs = network.inputs.map(({ layer }) => {
      const value = this.builder.addValue(this.graph, layer, 'input');
      value.type = types.get(layer);
      return value;
    });
    const outputs = this.addNetwork(network, inputs, { names: [], classes: [] });
    for (const { id } of outputs) this.graph.outputs.push(id);
    return outputs;
  }

  private addNetwork(
    network: Network,
    inputs: readonly MutableValue[],
    scope: Scope,
  ): MutableValue[] {
    const { steps, sources } = wiringOf(network);
    const given = new Map(network.inputs.map(({ layer }, i) => [layer, inputs.at(i)]));
    const results = new Map<Step | undefined, MutableValue[]>();
    const resolve: Resolve = (reference) => {
      const { layer, call, result, type } = reference;
      const value = given.get(layer) ?? results.get(sources.get(reference))?.[result];
      if (value?.origin === 'result') value.type ??= type;
      return value ?? this.undefinedNamed(resultName(nameIn(scope, layer, call), result));
    };
    for (const step of steps) {
      const { network: inner, name, className } = step.layer;
      if (!inner) {
        results.set(step, this.addOperation(step, resolve, scope));
        continue;
      }
      const names = [...scope.names, callName(name, step.number)];
      const passed = inputsOfModel(inner, step.call).map(resolve);
      results.set(
        step,
        this.addNetwork(inner, passed, { names, classes: [...scope.classes, className] }),
      );
    }
    return network.outputs.map(resolve);
  }

  private addOperation(step: Step, resolve: Resolve, scope: Scope): MutableValue[] {
    const { builder, graph } = this;
    const { layer, call, number, resultCount } = step;
    const name = nameIn(scope, layer.name, number);
    const operator = operatorOf(layer);
    const { attributes: settings, properties } = describe(layer);
    const inputs: [name: string, value: MutableValue][] = [];
    const literals: Attribute[] = [];

    const named = call.positional.map(
      (each, i) => [parameterName(operator.inputs, i), each] as const,
    );
    for (const [parameter, argument] of [...named, ...Object.entries(call.keywords)]) {
      if (!isTensorArgument(parameter, argument)) {
        const isStated = leavesOf(argument).some((leaf) => leaf !== null) && parameter !== 'name';
        if (isStated) literals.push({ name: parameter, value: valueOf(argument) });
        continue;
      }
      const members = referencesIn(argument).length > 0 ? leavesOf(argument) : [argument];
      members.forEach((member, i) => {
        const own = members.length > 1 ? `${parameter}[${i}]` : parameter;
        const value =
          member instanceof Reference
            ? resolve(member)
            : this.addConstant(`${name}/${own}`, member);
        if (value) inputs.push([own, value]);
      });
    }
    if (inputs.length === 1) this.typeAsBuilt(inputs[0][1], layer);
    for (const { role, tensor } of this.weights.get(layer) ?? [])
      inputs.push([inputNameOf(layer.className, role), this.valueOf(tensor)]);

    const outputs = Array.from({ length: resultCount }, (_, result) =>
      builder.addValue(graph, resultName(name, result), 'result'),
    );
    builder.addOperation(graph, {
      name,
      operator,
      scope: scope.names.length > 0 ? scope.names : undefined,
      inputs: inputs.map(([, { id }]) => id),
      inputNames: inputs.map(([own]) => own),
      outputs: outputs.map(({ id }) => id),
      attributes: literals.length > 0 ? [...literals, ...settings] : settings,
      badge: operator.kind === 'layer' ? badgeOf(layer.config) : undefined,
      properties,
    });
    this.origins.push({ layer, scope });
    return outputs;
  }

  /** Where the result of a custom layer has no type, the shape that its reader was built for tells. */
  private typeAsBuilt(input: MutableValue, { json, calls }: Layer): void {
    const source = input.origin === 'result' ? this.origins[input.producer].layer : undefined;
    const sizes = asArray(untupled(asObject(json.build_config).input_shape));
    const isShape =
      sizes.length > 0 && sizes.every((size) => typeof size !== 'object' || size === null);
    if (!source || isMapped(source) || calls.length > 1 || !isShape) return;
    // The model may have been built by a call with one batch.
    input.type ??= tensorType(undefined, sizes.with(0, null));
  }

  private addConstant(name: string, json: unknown): MutableValue | undefined {
    const tensor = constantOf(name, json);
    return tensor && this.builder.addWeight(this.graph, tensor);
  }

  private valueOf(tensor: Tensor): MutableValue {
    const value = this.weightValues.get(tensor) ?? this.builder.addWeight(this.graph, tensor);
    this.weightValues.set(tensor, value);
    return value;
  }

  classesOf({ id }: Operation): readonly string[] {
    return this.origins[id].scope.classes;
  }
}

/** Later calls are numbered as in Keras's summary. */
function callName(layer: string, number: number): string {
  return number > 0 ? `${layer}[${number}]` : layer;
}

function nameIn({ names }: Scope, layer: string, number: number): string {
  return [...names, callName(layer, number)].join('/');
}

function resultName(operation: string, result: number): string {
  return result > 0 ? `${operation}:${result}` : operation;
}

/** A dictionary may name the input layers, in any order. */
function inputsOfModel({ inputs }: Network, { positional, keywords }: Call): Reference[] {
  const argument = positional.at(0) ?? keywords.inputs;
  const byName = isObject(argument) ? inputs.map(({ layer }) => argument[layer]) : [];
  const areNamed = byName.length > 0 && byName.every((each) => each instanceof Reference);
  return referencesIn(areNamed ? asArray(byName) : argument);
}

/** A wrapper's layer, or an activation that is fused. That of a gated layer is no news. */
function badgeOf(config: JsonObject): string | undefined {
  const shown = config.layer ?? (config.recurrent_activation ? undefined : config.activation);
  return /^(?!linear$)\w+/.exec(asString(shown) || serialized(shown).className)?.[0];
}
