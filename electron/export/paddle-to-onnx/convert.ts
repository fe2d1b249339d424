import { version } from '../../../package.json';
import type { ConversionChoices } from '../../contract/saving';
import { InputError } from '../../io/input-error';
import type { Model } from '../../model/model';
import { onnxFiles } from '../onnx/write';
import { assemble } from './assemble';
import { obstaclesOf, type Conversion, type Obstacle } from './conversion';
import type { Body } from './nodes';
import { Translator } from './translator';

export function convertPaddle(model: Model, target: ConversionChoices): Conversion {
  const { opset } = target;
  const translator = new Translator(model, model.dialect === 'pir' ? 'pir' : 'paddle', target);
  const main = translateMain(translator);
  const { verdicts } = translator;
  return {
    verdicts,
    files(dataName) {
      checkComplete(main, obstaclesOf(model, verdicts));
      const header = {
        irVersion: irVersionOf(opset),
        producerName: 'Netloupe',
        producerVersion: version,
      };
      const opsetImport = [{ domain: '', version: opset }];
      return onnxFiles({ ...header, graph: assemble(main), opsetImport }, dataName);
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

function checkComplete({ inputs, outputs }: Body, obstacles: readonly Obstacle[]): void {
  if (obstacles.length > 0) {
    const list = obstacles.map(({ type, count, reason }) => `${count} × ${type} (${reason})`);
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
