import { version } from '../../../package.json';
import type { ConversionChoices } from '../../contract/saving';
import { AttributeType } from '../../formats/onnx/messages';
import type { AttributeProto, NodeProto, ValueInfoProto } from '../../formats/onnx/messages';
import { elementTypeCode } from '../../formats/onnx/types';
import { InputError } from '../../io/input-error';
import type { Model } from '../../model/model';
import { onnxFiles, writeType, type Draft, type GraphDraft, type WeightDraft } from '../onnx/write';
import { unsupportedOperatorsOf, type Conversion, type UnsupportedOperator } from './conversion';
import { bytesOf, isBody, type Body, type Node, type OnnxAttribute, type Wire } from './nodes';
import { Translator } from './translator';

export function convertPaddle(model: Model, target: ConversionChoices): Conversion {
  const { opset } = target;
  let translator = new Translator(model, model.dialect === 'pir' ? 'pir' : 'paddle', target);
  let main = translateMain(translator);
  // Which ranks cannot stay open shows only at the operations that follow.
  const { form, openRanks } = translator;
  if ([...openRanks.values()].some(({ isReliedOn }) => isReliedOn)) {
    translator = new Translator(model, form, target, openRanks);
    main = translateMain(translator);
  }
  const { statuses } = translator;
  return {
    statuses,
    files(dataName) {
      checkComplete(main, unsupportedOperatorsOf(model, statuses));
      const header = {
        irVersion: irVersionOf(opset),
        producerName: 'Netloupe',
        producerVersion: version,
      };
      const opsetImport = [{ domain: '', version: opset }];
      return onnxFiles({ ...header, graph: new Assembler(main).main(), opsetImport }, dataName);
    },
    valueNames() {
      const assembler = new Assembler(main);
      assembler.main();
      const names = [...translator.wires].flatMap(([id, [wire, ...others]]) => {
        const name = others.length === 0 ? assembler.names.get(wire) : undefined;
        return name === undefined ? [] : [[id, name] as const];
      });
      return new Map(names);
    },
  };
}

function translateMain(translator: Translator): Body {
  const { model } = translator;
  const graph = model.graphs[model.mainGraph];
  const inputs = graph.inputs.map((id) => translator.wireOf(id));
  const nodes = translator.translate(graph);
  const outputs = graph.outputs.map((id, i) => {
    const wire = translator.wireOf(id);
    const { name } = model.outputs[i];
    if (wire.name === name && !wire.tensor) return wire;
    const output = { name, type: wire.type, shape: wire.shape };
    nodes.push({ type: 'Identity', inputs: [wire], outputs: [output], settings: {} });
    return output;
  });
  return { inputs, nodes, outputs: [...new Set(outputs)] };
}

function checkComplete(
  { inputs, outputs }: Body,
  unsupported: readonly UnsupportedOperator[],
): void {
  if (unsupported.length > 0) {
    const list = unsupported.map(({ type, count, reason }) => `${count} × ${type} (${reason})`);
    throw new InputError(`these cannot be converted: ${list.join('; ')}`);
  }
  if (outputs.length === 0) {
    throw new InputError('the program has no outputs; export it for inference first');
  }
  const untyped = [...inputs, ...outputs].find(({ type }) => !type);
  if (untyped) throw new InputError(`the program does not declare “${untyped.name}” as a tensor`);
}

/** The oldest that has the opset, so that the most runtimes load the model. */
function irVersionOf(opset: number): number {
  if (opset >= 21) return 10;
  if (opset >= 19) return 9;
  return opset >= 15 ? 8 : 7;
}

/** Writes the main graph without the nodes and weights that no output needs, each wire named uniquely. */
class Assembler {
  readonly names = new Map<Wire, string>();
  private readonly needed = new Set<Wire | undefined>();
  /** How often each name has been asked for. */
  private readonly uses = new Map<string, number>();
  private readonly initializer: WeightDraft[] = [];

  constructor(private readonly body: Body) {}

  main(): GraphDraft {
    const { inputs, outputs } = this.body;
    this.markNeeded(this.body);
    // Callers know these names, so they get the first choice.
    for (const wire of [...inputs, ...outputs]) this.nameOf(wire);
    return {
      ...this.graph(this.body, 'main'),
      input: inputs.map((wire) => this.declare(wire, (axis) => `${this.nameOf(wire)}_${axis}`)),
      initializer: this.initializer,
    };
  }

  private markNeeded({ nodes, outputs }: Body): void {
    for (const wire of outputs) this.needed.add(wire);
    for (const node of [...nodes].reverse()) {
      if (!this.isNeeded(node)) continue;
      for (const wire of node.inputs) this.needed.add(wire);
      for (const body of Object.values(node.settings).filter(isBody)) this.markNeeded(body);
    }
  }

  private isNeeded({ outputs }: Node): boolean {
    return outputs.some((wire) => this.needed.has(wire));
  }

  private graph({ inputs, nodes, outputs }: Body, name: string): GraphDraft {
    return {
      node: nodes.filter((node) => this.isNeeded(node)).map((node) => this.node(node)),
      name,
      input: inputs.map((wire) => this.declare(wire)),
      output: outputs.map((wire) => this.declare(wire)),
    };
  }

  private node({ type, inputs, outputs, settings }: Node): Draft<NodeProto> {
    const output = outputs.map((wire) => this.nameOf(wire, type));
    const input = inputs.map((wire) => (wire ? this.nameOf(wire) : ''));
    while (input.at(-1) === '') input.pop();
    const attribute = Object.entries(settings).flatMap(([name, setting]) =>
      setting === undefined ? [] : { name, ...this.attribute(name, setting) },
    );
    return { input, output, name: output[0], opType: type, attribute };
  }

  private attribute(name: string, setting: OnnxAttribute): Draft<AttributeProto> {
    if (typeof setting === 'string') return { type: AttributeType.STRING, s: Buffer.from(setting) };
    if (typeof setting !== 'object') return { type: AttributeType.INT, i: Number(setting) };
    if (Array.isArray(setting)) return { type: AttributeType.INTS, ints: setting };
    if (isBody(setting)) return { type: AttributeType.GRAPH, g: this.graph(setting, name) };
    return { type: AttributeType.FLOAT, f: setting.float };
  }

  private declare(wire: Wire, symbolOf?: (axis: number) => string): Draft<ValueInfoProto> {
    const shape = wire.shape?.map((size, axis) => size ?? symbolOf?.(axis) ?? null);
    const type = writeType({ kind: 'tensor', elementType: wire.type, shape });
    return { name: this.nameOf(wire), type };
  }

  private nameOf(wire: Wire, fallback = wire.tensor ? 'constant' : 'value'): string {
    const known = this.names.get(wire);
    if (known) return known;
    const name = this.unique(wire.name || fallback);
    this.names.set(wire, name);
    if (wire.tensor) {
      const { shape: dims, elementType } = wire.tensor;
      const dataType = elementType && elementTypeCode(elementType);
      this.initializer.push({ dims, dataType, name, rawData: bytesOf(wire.tensor) });
    }
    return name;
  }

  private unique(wish: string): string {
    const uses = this.uses.get(wish) ?? 0;
    this.uses.set(wish, uses + 1);
    return uses === 0 ? wish : this.unique(`${wish}.${uses}`);
  }
}
