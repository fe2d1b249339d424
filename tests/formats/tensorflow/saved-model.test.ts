import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { costOf } from '../../../electron/analysis/cost/cost';
import { NO_ASSUMPTIONS } from '../../../electron/contract/assumptions';
import { Document } from '../../../electron/document/document';
import { blockChecksum } from '../../../electron/formats/tensorflow/checkpoint/checksums';
import { finish } from '../../../electron/model/job';
import { elementsOf, listing, warningsOf } from '../../support/inspect';
import { edgesOf, firstPicture } from '../../support/pictures';
import { varint } from '../../support/protobuf';
import { scratchFolder } from '../../support/scratch';
import { FLOAT, call, checkpoint, constant, definition, encoded } from '../../support/tensorflow';
import {
  floats,
  graph,
  node,
  openBytes,
  openGraph,
  openSavedModel,
} from '../../support/tensorflow';
import { placeholder, restoring, savedModelBytes, shaped } from '../../support/tensorflow';
import { signature, strings, variable } from '../../support/tensorflow';

const KERNEL = 'layer/kernel/.ATTRIBUTES/VARIABLE_VALUE';
const MOMENT = 'layer/kernel/.OPTIMIZER_SLOT/optimizer/m/.ATTRIBUTES/VARIABLE_VALUE';
const SHARDS = [
  { [KERNEL]: floats([1, 2, 3, 4], [2, 2]) },
  { [MOMENT]: floats([5, 6, 7, 8], [2, 2]) },
];
const BATCHED = { argAttr: { 0: { attr: shaped(-1, 2) } } };

const returning = (head: string, nodes, result: string) =>
  definition(head, [...nodes, node(`end = Identity(${result})`)], ['end:output:0'], BATCHED);

const DENSE = returning(
  'dense(a, &w)',
  [
    node('read = ReadVariableOp(w)', { dtype: FLOAT, ...shaped(2, 2) }),
    node('product = MatMul(a, read:value:0)', { T: FLOAT, ...shaped(-1, 2) }),
  ],
  'product:product:0',
);

/** As TensorFlow 2 saves it: the signature calls a wrapper, which calls `network`. */
const served = (network: string, functions, input = [placeholder('x', -1, 2)]) => ({
  graphDef: graph(
    [
      ...input,
      variable('kernel', 2, 2),
      variable('moment', 2, 2),
      call('y = wrapper(x, kernel)'),
      ...restoring({ moment: MOMENT, kernel: KERNEL }),
    ],
    [returning('wrapper(b, &v)', [call(`c = ${network}(b, v)`)], 'c:output:0'), ...functions],
  ),
  signatureDef: {
    another: signature({}, { state: 'x:0' }),
    serving_default: signature({ image: 'x:0' }, { scores: 'y:0' }),
  },
});
const MODEL = served('dense', [DENSE]);

const totalsOf = ({ model }) => finish(costOf(model, NO_ASSUMPTIONS)).totals;

describe('a saved model', () => {
  test('opens at the network of its default signature, with its weights', async () => {
    const document = await openSavedModel(MODEL, checkpoint(SHARDS));
    expect(listing(document).slice(0, 2)).toEqual([
      `read = ReadVariableOp(resource: ${KERNEL})`,
      'scores = MatMul(a: image, b: read)',
    ]);
    expect(edgesOf(firstPicture(document))).toContain('MatMul → scores');
    expect(elementsOf(document, KERNEL)).toEqual([1, 2, 3, 4]);
    expect(warningsOf(document)).toEqual([]);
  });

  test('does so where its input has a default', async () => {
    const input = [
      constant('usual', 'DT_FLOAT', [1, 2]),
      node('x = PlaceholderWithDefault(usual)'),
    ];
    const document = await openSavedModel(served('dense', [DENSE], input), checkpoint(SHARDS));
    expect(listing(document)).toContain('scores = MatMul(a: image, b: read)');
  });

  test('lists an optimizer’s state, but not among the parameters', async () => {
    const document = await openSavedModel(MODEL, checkpoint(SHARDS));
    expect(elementsOf(document, MOMENT)).toEqual([5, 6, 7, 8]);
    expect(totalsOf(document)).toMatchObject({ parameters: 4, macs: 4 });
  });

  test('has its batch carried into calls and out of them', async () => {
    const calls = [
      call('first = dense(p, q)', shaped(-1, 2)),
      call('second = dense(first:output:0, q)', shaped(-1, 2)),
    ];
    const twice = returning('twice(p, &q)', calls, 'second:output:0');
    const { model } = await openSavedModel(served('twice', [twice, DENSE]), checkpoint(SHARDS));
    const { totals } = finish(costOf(model, { inputs: { image: [10, 2] }, symbols: {} }));
    expect(totals).toMatchObject({ macs: 2 * 10 * 4, unestimated: 0 });
  });

  test('without signatures opens at its root object’s function', async () => {
    const saved = [
      {},
      {},
      { attributes: [{ name: 'VARIABLE_VALUE', fullName: 'kernel', checkpointKey: KERNEL }] },
    ];
    const objects = strings(encoded('TrackableObjectGraph', { nodes: saved }));
    const objectGraphDef = {
      nodes: [
        { children: [{ nodeId: 1, localName: '__call__' }] },
        { function: { concreteFunctions: ['dense'] } },
        { variable: {} },
      ],
      concreteFunctions: { dense: { boundInputs: [2] } },
    };
    const document = await openSavedModel(
      { graphDef: graph([variable('kernel', 2, 2)], [DENSE]), objectGraphDef },
      checkpoint([{ ...SHARDS[0], _CHECKPOINTABLE_OBJECT_GRAPH: objects }]),
    );
    expect(listing(document)[0]).toBe(`read = ReadVariableOp(resource: ${KERNEL})`);
  });

  test('keeps its meta graphs apart by their tags', async () => {
    const tagged = (tag) => ({ metaInfoDef: { tags: [tag] }, graphDef: graph([placeholder(tag)]) });
    const { model } = await openBytes(savedModelBytes(tagged('serve'), tagged('train')));
    expect(model.containers.map(({ name }) => name)).toEqual(['serve', 'train']);
    expect(model.inputs.map(({ name }) => name)).toEqual(['serve']);
  });

  test.each([
    'saved_model.pb',
    'variables/variables.index',
    'variables/variables.data-00001-of-00002',
  ])('opens by %s', async (part) => {
    const document = await openSavedModel(MODEL, checkpoint(SHARDS), part);
    expect(elementsOf(document, KERNEL)).toEqual([1, 2, 3, 4]);
  });
});

describe('a checkpoint', () => {
  const INDEX = 'variables/variables.index';
  const SECOND = 'variables/variables.data-00001-of-00002';
  const files = checkpoint(SHARDS);
  const without = (name) =>
    Object.fromEntries(Object.entries(files).filter(([each]) => each !== name));

  test.each([
    ['missing', without(SECOND), 'does not exist'],
    ['cut off', { ...files, [SECOND]: Buffer.alloc(3) }, 'ends early, after 3 bytes'],
  ])('names a shard that is %s, and gives the rest', async (_, given, error) => {
    const document = await openSavedModel(MODEL, given);
    expect(warningsOf(document)).toEqual([
      `The data of 1 weight cannot be read: the file “${SECOND}” ${error}.`,
    ]);
    expect(elementsOf(document, KERNEL)).toEqual([1, 2, 3, 4]);
  });

  test.each([
    ['missing', without(INDEX), /index” does not exist/],
    ['cut off', { ...files, [INDEX]: files[INDEX].subarray(0, -1) }, /may be cut off/],
    ['changed', { ...files, [INDEX]: Buffer.from(files[INDEX]).fill(0, 9, 12) }, /checksum/],
    ['a bomb', checkpoint(SHARDS, { pack: () => varint(4e9) }), /cannot unpack to the 4000000000/],
  ])('whose index is %s costs one warning', async (_, given, error) => {
    const document = await openSavedModel(MODEL, given);
    expect(warningsOf(document)).toEqual([expect.stringMatching(error)]);
    expect(totalsOf(document)).toMatchObject({ parameters: 4, macs: 4 });
  });

  test('has blocks that are checked by a masked CRC-32C', () => {
    // The standard's check value is E3069283.
    expect(blockChecksum(Buffer.from('123456789'))).toBe((0x2507c60d + 0xa282ead8) >>> 0);
  });

  test('gives strings, and each slice of a partitioned variable', async () => {
    const nodes = [variable('part', 2), ...restoring({ part: 'table' }, ['102 100,2'])];
    const entries = {
      table: { ...floats([], [102]), slices: [{ extent: [{ start: 100, length: 2 }] }] },
      '\x00table\x00\x01\x01\x01\xc0\x64\x82': floats([8, 9]),
      words: strings('a', '', 'bc'),
    };
    const document = await openSavedModel({ graphDef: graph(nodes) }, checkpoint([entries]));
    expect(listing(document)[0]).toBe('table[100:102] = VarHandleOp()');
    expect(elementsOf(document, 'table[100:102]')).toEqual([8, 9]);
    expect(elementsOf(document, 'words')).toEqual(['a', '', 'bc']);
  });

  test('of TensorFlow 1 opens with the meta graph beside it', async () => {
    const folder = scratchFolder({
      'model.ckpt.meta': encoded('MetaGraphDef', {
        metaInfoDef: { strippedOpList: { op: [{ name: 'NoOp' }] } },
        graphDef: graph([variable('w', 2)]),
      }),
      ...checkpoint([{ w: floats([1, 2]) }], { prefix: 'model.ckpt' }),
    });
    const document = await Document.open(path.join(folder, 'model.ckpt.index'));
    expect(elementsOf(document, 'w')).toEqual([1, 2]);
  });

  test('is said to be lacking where a graph is not frozen', async () => {
    expect(warningsOf(await openGraph([variable('w', 2)]))).toEqual([
      'The data of 1 weight cannot be read: the graph is not frozen, so the file holds no variables.',
    ]);
  });
});
