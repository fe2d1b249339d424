// A Paddle model runs as its conversion to ONNX, whose values are traced back to its own.
import type { Execution } from '../../analysis/run/trace';
import { OPSETS } from '../../contract/saving';
import { readOnnx } from '../../formats/onnx/read';
import type { ByteSource } from '../../io/byte-source';
import { InputError } from '../../io/input-error';
import type { Fill } from '../../io/write';
import { groupBy } from '../../model/group-by';
import { explaining, subJob, type Job } from '../../model/job';
import { NONE, type GraphId, type Model, type Operation } from '../../model/model';
import type { OperationId, ValueId } from '../../model/model';
import type { Tensor } from '../../model/tensor/tensor';
import { inferTypes } from '../../semantics/shapes/infer';
import { convertPaddle } from '../paddle-to-onnx/convert';
import { joinChunks } from '../protobuf/chunks';
import { onnxExecution } from './execute';

const DATA_NAME = 'weights';

export function* paddleExecution(
  model: Model,
  inputs: ReadonlyMap<ValueId, Tensor>,
  pieceBytes?: number,
): Job<Execution> {
  const conversion = convertPaddle(model, { opset: OPSETS.highest, anySize: false });
  const source = yield* explaining(
    'it must be converted to ONNX to run',
    sourceOf(conversion.files),
  );
  const converted = readOnnx({ name: 'model.onnx', file: source.bytes, folder: source.folder });
  const names = conversion.valueNames();
  const namesakes = groupBy(names.keys(), (id) => names.get(id));
  const originalsOf = (id: ValueId): ValueId[] => namesakes.get(converted.values[id].name) ?? [];

  const feeds = new Map<ValueId, Tensor>();
  for (const id of converted.graphs[converted.mainGraph].inputs) {
    for (const tensor of originalsOf(id).flatMap((original) => inputs.get(original) ?? []))
      feeds.set(id, tensor);
  }
  const shapes = [...feeds].map(([id, { shape }]) => [converted.values[id].name, shape] as const);
  const typing = yield* inferTypes(converted, { inputs: Object.fromEntries(shapes), symbols: {} });
  const execute = yield* onnxExecution(converted, source, feeds, typing, pieceBytes);

  /** An operation becomes several nodes, of which the last gives its result. */
  function originOf(node: OperationId): OperationId {
    const reached = new Set([node]);
    for (const id of reached) {
      const results = converted.operations[id].outputs.filter((result) => result !== NONE);
      const original = results.flatMap(originalsOf).at(0);
      if (original !== undefined) return model.values[original].producer;
      for (const user of results.flatMap((result) => converted.values[result].users))
        reached.add(user);
    }
    return NONE;
  }

  return function* (visit) {
    const entered = new Set<GraphId>();
    const failure = yield* execute(function* (id, tensor) {
      for (const original of originalsOf(id)) {
        const { graph, producer } = model.values[original];
        entered.add(graph);
        // The results of a block that is skipped are placeholders, which Paddle does not have.
        const block = model.operations[producer] as Operation | undefined;
        const isSkipped =
          block?.operator.name === 'conditional_block' && !entered.has(block.subgraphs[0]);
        if (!isSkipped) yield* visit(original, tensor);
      }
    });
    return failure && { ...failure, operation: originOf(failure.operation) };
  };
}

function* sourceOf(
  files: ReturnType<typeof convertPaddle>['files'],
): Job<NonNullable<Model['source']>> {
  const { model, data } = files(DATA_NAME);
  const [bytes, weights] = [yield* inMemory(model), data && (yield* inMemory(data.fill))];
  function open(name: string): ByteSource {
    if (weights) return weights;
    throw new InputError(`the file “${name}” does not exist`);
  }
  return { bytes, folder: { open, has: () => weights !== undefined, names: () => [] } };
}

function* inMemory(fill: Fill): Job<ByteSource> {
  const blocks: Buffer[] = [];
  yield* subJob(
    fill((block) => blocks.push(Buffer.from(block))),
    0,
    0,
  );
  return joinChunks(blocks);
}
