// The parameters and MACs are those that fixtures/make.py prints.
import { describe, expect, test } from 'vitest';
import { describeArchitecture } from '../../../electron/analysis/architecture';
import { Comparison } from '../../../electron/analysis/diff/comparison';
import { NO_ASSUMPTIONS } from '../../../electron/contract/assumptions';
import { Document } from '../../../electron/document/document';
import { parseModuleStack } from '../../../electron/formats/pytorch/exported/scopes';
import { parseFormula } from '../../../electron/formats/pytorch/exported/sizes';
import { OPERATORS, PACKED } from '../../../electron/formats/pytorch/mapping';
import { Hierarchy } from '../../../electron/hierarchy/hierarchy';
import { finish } from '../../../electron/model/job';
import { findingsOf } from '../../support/checks';
import { changesOf } from '../../support/comparisons';
import { corpusPath, describeCorpus } from '../../support/corpus';
import { drawPicture } from '../../support/documents';
import { factsOf, listing, warningsOf } from '../../support/inspect';
import { checkRows } from '../../support/mappings';
import {
  call,
  checkpoint,
  costOf,
  entriesOf,
  fixture,
  pickle,
  stored,
} from '../../support/pytorch';
import { scratchFile } from '../../support/scratch';

describe('ATen', () => checkRows(OPERATORS));
describe('quantized', () => checkRows(PACKED));

function typesOf({ api }, inputs = {}) {
  const rows = JSON.parse(finish(api.reports.shapes('json', { ...NO_ASSUMPTIONS, inputs })).text);
  return Object.fromEntries(
    rows.map(({ name, dtype, shape }) => [name, `${dtype} ${shape?.join('×')}`]),
  );
}

const blocksOf = ({ api }) =>
  JSON.parse(finish(api.reports.blocks('json', NO_ASSUMPTIONS)).text).map(({ kind }) => kind);

describe.each(['exported.pt2', 'traced.pt'])('%s', (name) => {
  test('has the parameters, MACs and shapes that PyTorch gives', async () => {
    const document = await Document.open(fixture(name));
    expect(costOf(document, { tokens: [2, 5] })).toMatchObject({ parameters: 232, macs: 1840 });
    const types = typesOf(document, { tokens: [2, 7] });
    expect(document.model.outputs.map((output) => types[output.name])).toEqual([
      'float32 14×10',
      'float32 2×7',
    ]);
    expect(findingsOf(document).filter(({ severity }) => severity !== 'info')).toEqual([]);
  });

  test('has the modules and their blocks', async () => {
    const document = await Document.open(fixture(name));
    const { operations, classesOf } = document.model;
    const norm = operations.findLast(({ operator }) => operator.name === 'layer_norm');
    expect([norm.scope, classesOf(norm)]).toEqual([
      ['blocks.1', 'norm'],
      ['Block', 'LayerNorm'],
    ]);
    expect(blocksOf(document).filter((kind) => kind === 'gated-mlp')).toHaveLength(2);
  });

  test('makes a reader wait for a write to a view of its input', async () => {
    const { operations } = (await Document.open(fixture(name))).model;
    const head = operations.findLast(({ operator }) => operator.name === 'linear');
    expect(head.controlInputs.map((id) => operations[id].operator.name)).toEqual(['fill_']);
  });
});

describe('an exported program', () => {
  test('keeps its symbolic sizes', async () => {
    const document = await Document.open(fixture('exported.pt2'));
    const length = document.model.inputs[0].type.shape[1];
    expect(document.model.outputs[0].type.shape).toEqual([`2*${length}`, 10]);
    expect(factsOf(document)['Symbolic sizes']).toEqual({ [length]: '2 to 64' });
  });

  test('has subgraphs, whose layers show their weights and run as often as their loop', async () => {
    const document = await Document.open(fixture('control.pt2'));
    const { graphs } = document.model;
    expect(graphs).toHaveLength(5);
    expect(listing(document, graphs.at(-1).id).join()).toContain('weight: step.weight');
    expect(costOf(document)).toMatchObject({ parameters: 12, macs: 5 * 2 * 3 * 3 });
    expect(warningsOf(document)).toEqual([]);
  });

  test.each([
    ['16*s0', '16*s0'],
    ["Add(Mul(Integer(2), Symbol('s0', positive=True, integer=True)), Integer(-1))", '2*s0 - 1'],
    ["FloorDiv(Mul(Integer(4), Symbol('s0')), Integer(2))", '2*s0'],
    ["TruncToInt(ToFloat(Symbol('s0')))", null],
  ])('has the size %s', (formula, size) => expect(parseFormula(formula)).toBe(size));

  test('names a module in a slice of a list, and its second call', () => {
    const stack = 'self,,Net;a@1,body.layers.slice(None, 4, None).0,x.Layer';
    expect(parseModuleStack(stack)).toEqual({ names: ['body.layers.0@1'], classes: ['Layer'] });
  });
});

describe('TorchScript', () => {
  test('that is traced has the sizes of its example, and its extra files', async () => {
    const document = await Document.open(fixture('traced.pt'));
    expect(costOf(document).macs).toBe(1840);
    expect(factsOf(document)['Extra files']).toEqual({ 'labels.txt': 'noun verb' });
  });

  test('that is quantized has its packed weights and their geometry', async () => {
    const document = await Document.open(fixture('quantized.pt'));
    expect(typesOf(document)).toMatchObject({ conv2d: 'uint8 1×2×2×2', output_0: 'float32 1×3' });
    expect(costOf(document)).toMatchObject({ parameters: 20 + 27, macs: 8 * 9 + 8 * 3 });
  });

  test('that is frozen has the geometry that its convolution is packed with', async () => {
    const document = await Document.open(fixture('frozen.pt'));
    const inputs = { input: [1, 1, 4, 4] };
    expect(typesOf(document, inputs).conv2d).toBe('uint8 1×2×2×2');
    expect(costOf(document, inputs)).toMatchObject({ parameters: 20 + 27, macs: 8 * 9 + 8 * 3 });
  });

  test('has the shapes and MACs of a quantized LSTM', async () => {
    const document = await Document.open(fixture('quantized_lstm.pt'));
    expect(typesOf(document)).toMatchObject({ output_0: 'float32 5×1×6' });
    expect(costOf(document).macs).toBe(5 * 2 * (4 * 3) * (4 + 3));
  });

  test.each(['quantized.pt', 'frozen.pt'])('is not blamed for the settings in %s', async (name) => {
    const rules = findingsOf(await Document.open(fixture(name))).map(({ rule }) => rule);
    expect(rules).toEqual(['pickle-globals']);
  });

  test('that is scripted is its modules and their code', async () => {
    const document = await Document.open(fixture('scripted.pt'));
    expect(factsOf(document).Model.Graph).toBe('not drawn, since its code has a branch');
    expect(factsOf(document, 'tensors / 0').Code.TorchScript).toContain(
      'torch.linear(input, weight, bias)',
    );
  });

  function scripted(...body: string[]) {
    const heading = 'class M(Module):\n  def forward(self: __torch__.M,\n    x: Tensor) -> Tensor:';
    const code = [heading, ...body].join('\n    ');
    const files = { 'm/constants.pkl': pickle(')'), 'm/code/__torch__.py': code };
    return Document.open(scratchFile('m.pt', checkpoint(call('__torch__', 'M'), files)));
  }

  test('is blamed for dead code only where that works on data', async () => {
    const document = await scripted(
      'positions = torch.unsqueeze(torch.arange(8), 0)',
      'unused = torch.relu(x)',
      'return torch.tanh(x)',
    );
    const dead = findingsOf(document).filter(({ rule }) => rule === 'dead-node');
    expect(dead.map(({ message }) => message)).toEqual(['1 operation leads to no output: “relu”.']);
  });

  test('names arguments by the overload that they fit', async () => {
    const document = await scripted(
      'a, b = torch.max(x, 1)',
      'c = ops.custom.add(torch.max(a, x), b)',
      'return torch.to(c, torch.device("cpu"), 5)',
    );
    expect(listing(document)).toEqual([
      'max:0, max:1 = max(self: x)',
      'max_1 = max(self: max:0, other: x)',
      'add = add(arg0: max_1, arg1: max:1)',
      'output_0 = to(self: add)',
    ]);
    expect(typesOf(document, { x: [3, 3] })).toMatchObject({
      'max:1': 'int64 3',
      add: 'null undefined',
      output_0: 'float16 undefined',
    });
  });

  test.each([
    ['is nested too deeply', ['return (self).forward(x, )']],
    ['is too long to follow', [...Array(60).fill('x = (x, x)'), 'return x']],
    ['changes a list', ['_0 = torch.append([], x)', 'return x']],
    ['reads “w”, which is not stored', ['return self.w']],
  ])('is not drawn if its code %s', async (reason, body) => {
    expect(factsOf(await scripted(...body)).Model.Graph).toBe(
      `not drawn, since its code ${reason}`,
    );
  });
});

describe('a comparison', () => {
  const compare = async (...files: string[]) => {
    const [before, after] = await Promise.all(files.map((file) => Document.open(file)));
    return finish(new Comparison([before.model, after.model], [0, 0]).withWeightsRead());
  };

  test('takes a traced convolution for the exported one', async () => {
    const comparison = await compare(fixture('convolutions.pt2'), fixture('convolutions.pt'));
    expect(changesOf(comparison)).toEqual([]);
  });

  test('still tells them apart by a setting', async () => {
    const entries = Object.entries(entriesOf('convolutions.pt')).map(([path, bytes]) => [
      path,
      path.endsWith('.py') ? String(bytes).replace('[1, 1], [1, 1]', '[1, 1], [0, 0]') : bytes,
    ]);
    const unpadded = scratchFile('m.pt', stored(Object.fromEntries(entries)));
    expect(changesOf(await compare(fixture('convolutions.pt2'), unpadded))).toEqual([
      expect.stringContaining('padding: [1, 1] → [0, 0]'),
    ]);
  });

  test('pairs the weights of a graph with those of a checkpoint', async () => {
    const { weights } = await compare(fixture('exported.pt2'), fixture('module.pth'));
    const names = weights.pairs.map(({ values }) => values.map(({ name }) => name));
    expect(names).toContainEqual(['blocks.1.up.weight', 'blocks.1.up.weight']);
    expect(weights.loose).toEqual([[], []]);
  });
});

describeCorpus('the first picture', () => {
  test('of llama.pt2 leaves the subgraph of its rotary angles closed', async () => {
    const document = await Document.open(corpusPath('pytorch', 'llama.pt2'));
    const { strings } = drawPicture(document);
    expect(strings).toContain('rotary_emb');
    expect(strings).not.toContain('cos');
    expect(describeArchitecture(Hierarchy.of(document.model))).toMatch(/^Transformer · 4 layers/);
  });

  test.each([
    ['llama.pt2', ['Grouped-query attention', 'RMSNorm', 'Gated MLP'], 4],
    ['bert_traced.pt', ['Self-attention', 'LayerNorm'], 4],
    ['resnet.pt2', ['Residual block', 'layer4.1'], 3],
  ])('of %s names its blocks and folds its layers', async (name, titles, repeat) => {
    const { strings } = drawPicture(await Document.open(corpusPath('pytorch', name)));
    for (const title of [...titles, `×${repeat}`])
      expect(strings.join()).toMatch(new RegExp(title, 'i'));
  });
});

test('what is computed from fixed sizes is hidden, apart from a lookup of positions', async () => {
  const { model } = await Document.open(fixture('positions.pt2'));
  const { visibility } = Hierarchy.of(model);
  const drawn = model.operations.filter(({ id }) => visibility.isDrawn(id));
  expect(drawn.map(({ operator }) => operator.name)).toEqual(['embedding', 'add', 'mul', 'mul']);
});
