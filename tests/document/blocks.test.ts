import { describe, expect, test } from 'vitest';
import type { Report } from '../../electron/contract/reports-api';
import { finish } from '../../electron/model/job';
import { times, withoutNames } from '../support/architectures';
import { inContext } from '../support/documents';
import { encoder } from '../support/encoder';
import { elementAt, factsOf } from '../support/inspect';
import { onnxDocument } from '../support/onnx';

const ALL = { start: 0, count: 1000 };
const NO_SIZES = { inputs: {}, symbols: {} };
const LAYER = 'main / layer.0–3 / layer.1';

const document = onnxDocument(encoder(4));
const detailsAt = ({ api }, path: string) =>
  api.inspector.select(elementAt({ api }, path), []).details;
const blocksOf = ({ api }) => JSON.parse(finish<Report>(api.reports.blocks('json', NO_SIZES)).text);
const find = (text: string) => JSON.parse(document.api.reports.search('json', text).text);

describe('the list of blocks', () => {
  test.each([encoder(4), withoutNames(encoder(4))])(
    'has groups and single operations, and their paths resolve',
    (source) => {
      const each = onnxDocument(source);
      const blocks = blocksOf(each);
      const layer = ['attention', 'layer-norm', 'mlp', 'layer-norm'];
      expect(blocks.map(({ kind }) => kind)).toEqual([
        'mask',
        ...layer,
        ...layer,
        ...layer,
        ...layer,
      ]);
      expect(blocks[1]).toMatchObject({
        label: 'Self-attention',
        operations: 16,
        heads: 2,
        kvHeads: 2,
        headSize: 4,
      });
      expect(blocks[2]).toMatchObject({ label: 'LayerNorm', operations: 1 });
      expect(blocks[2]).not.toHaveProperty('heads');
      for (const { path } of blocks) {
        expect(each.api.model.resolvePath(path).error).toBeUndefined();
        expect(each.api.model.pathOf(elementAt(each, path))).toBe(path);
      }
    },
  );

  test('has null for heads that are not known', () => {
    const [block] = blocksOf(onnxDocument('input q, k, v; y = Attention(q, k, v); output y'));
    expect(block).toMatchObject({ kind: 'attention', heads: null, kvHeads: null, headSize: null });
  });
});

describe('the inspector', () => {
  test('heads a group with what it is, and the name that the file gives', () => {
    expect(detailsAt(document, LAYER)).toMatchObject({
      title: 'Transformer layer',
      subtitle: 'layer.1 · member 2 of 4',
    });
    expect(detailsAt(document, 'main / layer.0–3').title).toBe('Transformer layer ×4');
  });

  test("gives a block's numbers", () => {
    expect(factsOf(document, `${LAYER} / attention`)).toMatchObject({
      Block: { Heads: '2', 'Head size': '4', 'Input width': '8' },
      Size: { Parameters: String(4 * 8 * 8) },
    });
  });

  test('says which block an operation is by itself', () => {
    expect(factsOf(document, '/encoder/layer.1/output/norm/Norm').Block.Kind).toBe('LayerNorm');
    expect(factsOf(document, '/encoder/layer.1/output/Add').Block).toBeUndefined();
  });

  test('spells out that a member of a stack reads another mask', () => {
    const mixed = onnxDocument(encoder(4, { local: [2] }));
    const remarks = (path: string, title: string) =>
      detailsAt(mixed, path)
        .sections.find((each) => each.title === title)
        .rows.map(({ remark }) => remark);
    const difference = ['reads another mask: local, not global'];
    expect(remarks('main / layer.0–3', 'Differences from layer.0')).toEqual(difference);
    expect(remarks('/encoder/layer.2/attention/self/Add', 'Differs from')).toEqual(difference);
  });

  test("has the model's architecture once the types are there, so that opening does not wait", () => {
    expect(detailsAt(document, '').headline).toBeUndefined();
    expect(detailsAt(inContext(document, { types: NO_SIZES }), '').headline).toMatch(
      /^Transformer · 4 layers/,
    );
  });
});

test('the tree lists blocks by title and name, and filters by both', () => {
  const { firstTree } = document.api.model.overview();
  const rows = (filter: string) =>
    document.api.tree
      .rows({ ...firstTree, filter }, ALL)
      .rows.map(({ label, name }) => [label, name]);
  expect(rows('')).toContainEqual(['Transformer layer', 'layer.0–3']);
  expect(rows('self-attention').filter(([label]) => label === 'Self-attention')).toHaveLength(4);
  expect(rows('layer.2')).toContainEqual(['Transformer layer', 'layer.2']);
});

describe('search', () => {
  const kindsOf = (text: string) => find(text).map(({ kind, operator }) => operator ?? kind);

  test('block: alone finds the blocks', () => {
    expect(kindsOf('block:attention')).toEqual(Array(4).fill('group'));
    expect(find('block:attention')[1].path).toBe(`${LAYER} / attention`);
    expect(kindsOf('block:layer-norm')).toEqual(Array(8).fill('LayerNormalization'));
    expect(find('block:attention,mlp')).toHaveLength(8);
    expect(find('block:moe')).toEqual([]);
  });

  test('block: beside other terms finds the operations in blocks', () => {
    expect(find('block:attention op:MatMul')).toHaveLength(4 * 6);
    expect(find('-block:attention op:MatMul')).toHaveLength(4 * 2);
    expect(find('block!=attention op:MatMul')).toHaveLength(4 * 2);
  });

  test('a plain word finds the blocks of that kind too, each once', () => {
    expect(kindsOf('MLP')).toEqual(Array(4).fill('group'));
    expect(kindsOf('layernorm')).toEqual(Array(8).fill('LayerNormalization'));
  });

  test('a block that is found says which layer it is in', () => {
    const { rows } = document.api.model.search({ text: 'block:mlp' }, ALL);
    expect(rows[2]).toMatchObject({ label: 'MLP', place: 'layer.2', note: '8 → 16 · ReLU' });
  });

  test('an unknown kind is refused with the list of kinds', () => {
    expect(() => find('block:atention')).toThrow('“atention” is none of attention, rotary, mlp');
  });
});

describe('patterns', () => {
  test('are named by their blocks', () => {
    expect(document.api.diagram.patterns().filter(({ tint }) => tint)).toMatchObject([
      {
        label: 'Transformer layer',
        name: 'layer.0–3',
        note: 'Attention · LayerNorm · MLP',
        count: 4,
      },
      { label: 'Self-attention', note: '2 heads × 4', count: 4 },
      { label: 'MLP', note: '8 → 16 · ReLU', count: 4 },
    ]);
  });

  test('count each stack apart, and no two read alike', () => {
    const stage = (from: string, count: number) =>
      times(
        count,
        (i) => `a${from}${i} = Sin(${from}${i}); b${from}${i} = Cos(a${from}${i})
        ${from}${i + 1} = Add(b${from}${i}, ${from}${i})`,
      );
    const source = `input x0\n${stage('x', 6)}\ny0 = Tanh(x6)\n${stage('y', 4)}\noutput y4`;
    const patterns = onnxDocument(source).api.diagram.patterns();
    expect(patterns.map(({ name, count }) => [name, count])).toEqual([
      ['#1', 6],
      ['#2', 4],
    ]);
  });
});

describe('cost by kind of block', () => {
  // Four projections, and two products of 2 heads, 5 by 5 tokens and 4 features.
  const ATTENTION_MACS = 4 * 5 * 8 * 8 + 2 * 2 * 5 * 5 * 4;

  test('adds up to the totals', () => {
    const { byBlock, macs } = JSON.parse(finish(document.api.reports.cost('json', NO_SIZES)).text);
    expect(byBlock.slice(0, 2)).toMatchObject([
      { kind: 'attention', blocks: 4, macs: 4 * ATTENTION_MACS, parameters: 4 * 4 * 8 * 8 },
      { kind: 'mlp', blocks: 4, macs: 4 * 2 * 5 * 8 * 16 },
    ]);
    expect(byBlock.reduce((sum, row) => sum + row.macs, 0)).toBe(macs);
  });

  test('is a table of any group', () => {
    const { rows } = inContext(document, { cost: NO_SIZES }).api.measures.rows(
      {
        measures: ['parameters'],
        breakdown: 'blocks',
        within: elementAt(document, LAYER),
        sorting: { column: 'name', isDescending: false },
      },
      ALL,
    );
    expect(rows.map(({ label, note, figures }) => [label, note, figures.parameters.text])).toEqual([
      ['Attention', '×1', '256'],
      ['LayerNorm', '×2', '16'],
      ['MLP', '×1', '256'],
    ]);
  });
});

describe("a module's recorded class", () => {
  const labelsWith = (type: string) => {
    const namespace = (module: string, name: string) =>
      `with namespace=": m.Net/${module}: m.${name}/node: aten.op"`;
    const body = (module: string, name: string, from: string, operators: string[]) =>
      times(
        operators.length,
        (i) =>
          `${module}${i} = ${operators[i]}(${i ? module + (i - 1) : from}) ${namespace(module, name)}`,
      );
    const { api } = onnxDocument(`input x
      ${body('down', type, 'x', ['Sin', 'Cos', 'Tan', 'Exp'])}
      ${body('up', 'Upsample2D', 'down3', ['Abs', 'Log', 'Neg', 'Ceil'])}
      output up3`);
    const { rows } = api.tree.rows(api.model.overview().firstTree, ALL);
    return rows
      .filter(({ element }) => element.kind === 'group')
      .map(({ label, name }) => [label, name])[0];
  };

  test('is its title', () => expect(labelsWith('MambaMixer')).toEqual(['MambaMixer', 'down']));
  test('is left out for a container', () =>
    expect(labelsWith('Sequential')).toEqual(['down', undefined]));
});
