// An anonymous part holds none of a model's secrets, and still runs in onnxruntime.
import { describe, expect, test } from 'vitest';
import { runInTurns } from '../../../electron/document/worker/job-runner';
import { cutOut, decoded, namesOf } from '../../support/cuts';
import { encodeOnnx, onnxBytes, onnxDocument, onnxFile } from '../../support/onnx';
import { typesInRuns } from '../../support/onnxruntime';
import { bytesOf } from '../../support/protobuf';

const WHOLE = { from: [], to: [] };

/** The secrets are this float, this integer and the one after it, and any text with "secret". */
const [F, I] = [0.7312, 4915112345];
const SECRET_BYTES = [
  bytesOf(Float32Array.of(F)),
  ...[I, I + 1].flatMap((number) => [
    bytesOf(BigInt64Array.of(BigInt(number))),
    encodeOnnx('AttributeProto', { i: number }).subarray(1),
  ]),
];

const INPUTS = {
  x: { elementType: 'float32', shape: [2, 3] },
  id: { elementType: 'int64', shape: [1] },
  word: { elementType: 'string', shape: [1] },
};

function modelOf(body: string, edit?) {
  const used = Object.entries(INPUTS).filter(([name]) => new RegExp(`\\b${name}\\b`).test(body));
  const inputs = used.map(
    ([name, { elementType, shape }]) => `input ${name}: ${elementType}[${shape}]`,
  );
  const bytes = onnxBytes(`${inputs.join(';')}\n${body}\noutput y`, (model) => {
    const imports = { '': 21, 'ai.onnx.ml': 4, 'com.microsoft': 1, secret: 1 };
    model.opsetImport = Object.entries(imports).map(([domain, version]) => ({ domain, version }));
    for (const each of model.functions) each.opsetImport = model.opsetImport;
    for (const { g } of model.graph.node.flatMap(({ attribute }) => attribute)) {
      if (g) g.name = 'secret';
    }
    edit?.(model);
  });
  return { bytes, types: used.map(([, type]) => type) };
}

async function outputTypes(model: Buffer, types: object[]) {
  const names = namesOf(decoded(model).graph.input);
  const inputs = types.map((type, i) => [names[i], type]);
  return Object.values((await typesInRuns(model, [Object.fromEntries(inputs)]))[0]);
}

function expectNoSecrets(part: Buffer) {
  expect(part.toString('latin1')).not.toMatch(/secret/i);
  expect(SECRET_BYTES.filter((bytes) => part.includes(bytes))).toEqual([]);
}

async function expectAnonymous(body: string, edit?) {
  const { bytes, types } = modelOf(body, edit);
  const part = await cutOut(onnxFile(bytes), WHOLE, true);
  expectNoSecrets(part);
  expect(await outputTypes(part, types)).toEqual(await outputTypes(bytes, types));
  return decoded(part);
}

const TREE = `nodes_treeids=[0, 0, 0], nodes_nodeids=[0, 1, 2], nodes_featureids=[2, 0, 0],
  nodes_modes=["BRANCH_LEQ", "LEAF", "LEAF"], nodes_values=[${F}, 0.0, 0.0],
  nodes_truenodeids=[1, 0, 0], nodes_falsenodeids=[2, 0, 0]`.replaceAll('\n', '');
const leaves = (prefix) =>
  `${prefix}_treeids=[0, 0], ${prefix}_nodeids=[1, 2], ${prefix}_ids=[0, 1], ${prefix}_weights=[${F}, ${F}]`;

test.each([
  `y = ai.onnx.ml.LinearRegressor(x, coefficients=[${F}, 1.0, 1.0], intercepts=[${F}])`,
  `y = ai.onnx.ml.Scaler(x, offset=[${F}], scale=[${F}])`,
  `y = ai.onnx.ml.Binarizer(x, threshold=${F})`,
  `y = ai.onnx.ml.Imputer(id, imputed_value_int64s=[${I}], replaced_value_int64=${I + 1})`,
  `y = ai.onnx.ml.OneHotEncoder(id, cats_int64s=[${I}, ${I + 1}])`,
  `y = ai.onnx.ml.LabelEncoder(id, keys_int64s=[${I}, ${I + 1}], values_strings=["secret", "b"], default_string="secret")`,
  `y = ai.onnx.ml.LabelEncoder(id, keys_tensor=int64[2] = [${I}, 1], values_tensor=int64[2] = [${I}, 2], default_tensor=int64[1] = [${I}])`,
  `y = ai.onnx.ml.TreeEnsembleRegressor(x, n_targets=2, base_values=[${F}, ${F}], ${TREE}, ${leaves('target')})`,
  `l, y = ai.onnx.ml.TreeEnsembleClassifier(x, classlabels_strings=["secret", "b"], ${TREE}, ${leaves('class')})`,
  `y = ai.onnx.ml.SVMRegressor(x, n_supports=1, support_vectors=[${F}, 1.0, 1.0], coefficients=[${F}], rho=[${F}], kernel_params=[${F}, 0.0, 2.0], kernel_type="RBF")`,
  `y = TfIdfVectorizer(id, mode="TF", min_gram_length=1, max_gram_length=1, max_skip_count=0, ngram_counts=[0], ngram_indexes=[1, 0], pool_int64s=[${I}, ${I + 1}])`,
  'y = RegexFullMatch(word, pattern="secret.*")',
  'y = Constant(value_string="secret")',
  `y = Constant(value_ints=[${I}, 2])`,
  `y = LeakyRelu(x, alpha=${F})`,
  `weight w: float32[] = [${F}]; y = Mul(x, w)`,
  `weight w: int64[] = [${I}]; y = Mod(id, w)`,
  `weight table: int64[2] = [${I}, ${I + 1}]; y = Gather(table, id)`,
  `weight w: int64[] = [${I}]; k = Mod(id, w); y = Gather(x, k)`,
  `s = Shape(x); y = ConstantOfShape(s, value=float32[1] = [${F}])`,
  'weight scales: float32[2] = [1, 2.5]; y = Resize(x, _, scales)',
  `weight one: int64[1] = [1]; s = Shape(x, start=1); last = Sub(s, one); y = Gather(x, last, axis=1)`,
  `weight w: int64[1] = [${I}]; c = Equal(id, w)
   y = If(c, then_branch={ weight secret: float32[] = [${F}]; a = Mul(x, secret); output a },
     else_branch={ b = Elu(x, alpha=${F}); output b })`.replace(',\n', ','),
  `weight start: int64[] = [0]; weight step: int64[] = [2]; weight end: int64[] = [7]; weight go: bool[] = [1]
   n, y = Loop(_, go, start, body={
     input i: int64[]; input c: bool[]; input count: int64[]
     next = Add(count, step); again = Less(next, end); each = Elu(x, alpha=${F})
     output again: bool[]; output next: int64[]; output each: float32[2, 3] })`,
  `y = secret.Outer(x, secret_slope=${F}, secret_order=[1, 0], secret_idle="secret")
   function secret.Outer(p, secret_slope=${F}, secret_order=[0, 1]) { q = secret.Inner(p, secret_a=@secret_slope, secret_b=@secret_order); output q }
   function secret.Inner(p, secret_a=${F}, secret_b=[0, 1]) { r = Elu(p, alpha=@secret_a); q = Transpose(r, perm=@secret_b); output q }`,
  `weight sizes: int64[2] = [3, 2]; weight ids: int64[2] = [${I}, ${I + 1}]
   s = secret.Same(sizes); t = secret.Same(ids); f = Cast(t, to=1); r = Reshape(x, s); y = Add(r, f)
   function secret.Same(p) { q = Identity(p); output q }`,
])('%s', async (body) => {
  await expectAnonymous(body);
});

test('a tree ensemble becomes one leaf', async () => {
  const { graph } = await expectAnonymous(
    `y = ai.onnx.ml.TreeEnsembleRegressor(x, n_targets=2, ${TREE}, ${leaves('target')})`,
  );
  const { strings } = graph.node[0].attribute.find(({ name }) => name === 'nodes_modes');
  expect(strings.map(String)).toEqual(['LEAF']);
});

test('a mask is cleared', async () => {
  const { graph } = await expectAnonymous('weight m: bool[3] = [1, 0, 1]; y = Where(m, x, x)');
  expect([...graph.initializer[0].rawData]).toEqual([0, 0, 0]);
});

test('a sparse weight loses its values and their places', async () => {
  const { graph } = await expectAnonymous('y = Add(x, secret)', ({ graph }) => {
    const values = { name: 'secret', dataType: 1, dims: [2], floatData: [F, F] };
    const indices = { name: 'secret_at', dataType: 7, dims: [2], int64Data: [1, 4] };
    graph.input.push({ ...graph.input[0], name: 'secret' });
    graph.sparseInitializer = [{ dims: [2, 3], values, indices }];
  });
  expect(graph.sparseInitializer[0].indices.rawData).toEqual(Buffer.alloc(8));
});

test('no description, denotation or unknown field passes, and a custom operator is renamed', async () => {
  const { bytes } = modelOf(
    `y = secret.SecretOp(x, secret_key="secret", secret_id=${I}) with secret="secret"`,
    (model) => {
      Object.assign(model, {
        producerName: 'secret',
        producerVersion: 'secret',
        docString: 'secret',
      });
      model.graph.input[0].type.denotation = 'secret';
      model.graph.input[0].type.tensorType.shape.dim[0].denotation = 'secret';
    },
  );
  const unknownField = Buffer.from([0xfa, 0x3f, 6, ...Buffer.from('secret')]);
  const part = await cutOut(onnxFile(Buffer.concat([bytes, unknownField])), WHOLE, true);
  expectNoSecrets(part);
  expect(decoded(part).graph.node).toMatchObject([{ domain: 'custom_1', opType: 'Operator_1' }]);
});

describe('the preview', () => {
  const preview = async (body: string) =>
    runInTurns(onnxDocument(modelOf(body).bytes).api.outputs.previewCut(WHOLE, true));

  test('lists the values that are kept', async () => {
    const { kept } = await preview(`
      weight s: int64[2] = [3, -1]; weight w: float32[] = [${F}]
      a = Reshape(x, s); b = Mul(a, w); y = Transpose(b, perm=[1, 0])`);
    expect(kept).toEqual([
      { use: 'Reshape shape', values: ['[3, -1]'] },
      { use: 'Transpose perm', values: ['[1, 0]'] },
    ]);
  });

  test.each([
    ['weight m: bool[3] = [1, 0, 1]; y = Compress(x, m, axis=1)', '“m” looks like data'],
    ['weight t: int64[100]; s = Gather(t, id); y = Tile(id, s)', '“t” looks like data'],
    ['y = com.microsoft.EPContext(x, ep_cache_context="secret")', 'neither kept nor replaced'],
    ['y = Softmax(x, axis="secret")', 'is not what its operator takes'],
  ])('refuses %s', async (body, reason) => {
    await expect(preview(body)).rejects.toThrow(reason);
  });
});
