import { describe, expect, test } from 'vitest';
import type { TreeState } from '../../electron/contract/document-api';
import { Document } from '../../electron/document/document';
import { TRANSFORMER, op, openCoreMl, program } from '../support/coreml';
import { inContext } from '../support/documents';
import { elementAt } from '../support/inspect';
import { onnxDocument } from '../support/onnx';

const ALL = { start: 0, count: 1000 };
const NO_SIZES = { inputs: {}, symbols: {} };

const document = await Document.open(TRANSFORMER);
const { api } = document;
const { firstTree, functions } = api.model.overview();

const at = (path: string) => elementAt(document, path);
const rowsIn = (state: Partial<TreeState>) => api.tree.rows({ ...firstTree, ...state }, ALL).rows;
const textOf = ({ label, module, name }) => [label, module ?? name].filter(Boolean).join(' ');

/** The `k_proj` of the second layer. A layer has six linear operations. */
const K_PROJ = 'program / prefill / block / linear_7_cast_fp16';
const STACK = 'program / prefill / block / layers_0–3';

describe('an operation of a Core ML transformer', () => {
  test('has its row in its layer and block, under program, function and block', () => {
    const { state, index } = api.tree.reveal(at(K_PROJ), firstTree);
    const rows = rowsIn(state);
    const lineageOf = (row) => (row ? [...lineageOf(rows[row.parentIndex]), textOf(row)] : []);
    expect(lineageOf(rows[index])).toEqual([
      'program',
      'prefill',
      'block',
      'Transformer layer layers_0–3',
      'Transformer layer layers_1',
      'Self-attention self_attn',
      'linear k_proj',
    ]);
    expect(rows[index]).toMatchObject({ name: 'linear_7_cast_fp16', note: 'f16 1×16×32' });
  });

  test('has those groups among its crumbs, but not in what is copied', () => {
    const { crumbs, path, name, spellings } = api.inspector.select(at(K_PROJ), []);
    expect(crumbs.map(({ element }) => element.kind).join(' ')).toBe(
      'container container graph group group group operation',
    );
    expect(crumbs.at(-1)).toMatchObject({ tag: 'op', label: 'linear_7_cast_fp16' });
    expect([path, name]).toEqual([K_PROJ, 'linear_7_cast_fp16']);
    expect(
      JSON.parse(spellings.find(({ label }) => label === 'ExecuTorch JSON').text),
    ).toMatchObject([
      { Type: 'Program' },
      { Type: 'Function', Name: 'prefill' },
      { Type: 'Block' },
      { Type: 'Operation', Output: 'linear_7_cast_fp16' },
    ]);
  });

  test('lies directly in its block in file order, where all keep their places', () => {
    const flat = { ...firstTree, hidesGroups: true, showsConstants: true };
    const { state, index } = api.tree.reveal(at(K_PROJ), flat);
    const rows = rowsIn(state);
    expect(rows[index]).toMatchObject({ level: 4, label: 'linear', name: 'linear_7_cast_fp16' });
    const listed = rows.filter(({ element }) => element.kind === 'operation');
    expect(listed.map(({ element }) => element.id)).toEqual(
      document.model.graphs[functions[0].graph].operations,
    );
  });
});

test('attention holds the projections that reach it through states', () => {
  const attention = at(`${STACK} / layers_0 / self_attn`);
  const { state, index } = api.tree.reveal(attention, firstTree);
  const rows = rowsIn({ expanded: [...state.expanded, rowsIn(state)[index].key] });
  const inside = rows.filter(({ parentIndex }) => parentIndex === index);
  expect(
    inside
      .flatMap(({ module }) => module ?? [])
      .sort()
      .join(' '),
  ).toBe('k_proj o_proj q_proj v_proj');
  expect(inside.filter(({ label }) => label.endsWith('_state'))).toHaveLength(2 * 3);
});

test('a group has its row', () => {
  const group = at(`${STACK} / layers_2 / self_attn`);
  const { state, index } = api.tree.reveal(group, firstTree);
  expect(rowsIn(state)[index].element).toEqual(group);
});

test('a row and all below it open and close at once', () => {
  const { state, index } = api.tree.reveal(at(STACK), firstTree);
  const { key } = rowsIn(state)[index];
  const open = api.tree.setAllExpanded(key, true, state);
  expect(rowsIn(open).filter(({ label }) => label === 'gelu')).toHaveLength(4);
  expect(api.tree.setAllExpanded(key, false, open)).toEqual(state);
});

describe('the filter', () => {
  const matchesOf = (filter: string, more = {}) =>
    rowsIn({ filter, ...more })
      .filter(({ isExpanded }) => !isExpanded)
      .map(textOf);

  // Each is found in both functions.
  test.each([
    ['layers_2_self_attn_q_proj_weight', 'linear q_proj'],
    ['layers.2.self_attn.q_proj', 'linear q_proj'],
    ['layers/2 FC1', 'linear fc1'],
    ['lm_head.bias', 'linear lm_head'],
    ['layers.3 gelu', 'gelu input_11_cast_fp16'],
  ])('%s finds %s', (filter, row) => expect(matchesOf(filter)).toEqual([row, row]));

  test('finds all of a module’s operations in file order', () => {
    const rows = rowsIn({ filter: 'layers.1 scaled_dot', hidesGroups: true });
    expect(rows.filter(({ level }) => level === 4).map(({ name }) => name)).toEqual(
      Array(2).fill('attn_output_2_cast_fp16'),
    );
    const inModule = rowsIn({ filter: 'layers.1.self_attn', hidesGroups: true });
    // Those of the queries, keys, values and result, in both functions.
    expect(inModule.filter(({ label }) => label === 'reshape')).toHaveLength(2 * 4);
  });

  test('lets a matching group open to all that it holds, and a row above a match close', () => {
    const filter = 'self-attention';
    const rows = rowsIn({ filter });
    const attention = rows.find(({ label }) => label === 'Self-attention');
    expect(attention.isExpanded).toBe(false);
    expect(matchesOf(filter, { toggled: [attention.key] })).toContain('linear o_proj');
    expect(rowsIn({ filter, toggled: [rows[0].key] }).map(textOf)).toEqual(['program']);
  });
});

describe('functions', () => {
  const labelsAtStart = async (length: number) => {
    const chain = Array.from({ length }, (_, i) => op(`v${i}`, `f${i}`, { x: 'x' }));
    const { api } = await openCoreMl(
      program({ main: chain, other: [op('y', 'relu', { x: 'x' })] }),
    );
    const { rows } = api.tree.rows(api.model.overview().firstTree, ALL);
    return rows.map(({ label }) => label);
  };

  test('are listed with the default one first', () => {
    expect(functions.map(({ name }) => name)).toEqual(['prefill', 'extend']);
  });

  test('start with the default one open, unless that hides the others', async () => {
    expect((await labelsAtStart(1)).join(' ')).toBe('program main block Inputs f0 Outputs other');
    expect(await labelsAtStart(20)).toEqual(['program', 'main', 'other']);
  });
});

test('a row has the inferred type where the file gives none, and counts further results', () => {
  const split = onnxDocument(
    'input x: float32[4, 6]; cut: a, b = Split(x, axis=1); y = Add(a, b); output y',
  );
  const notesIn = ({ api }) =>
    api.tree
      .rows(api.model.overview().firstTree, ALL)
      .rows.filter(({ name }) => name === 'cut')
      .map(({ label, note }) => `${label} ${note}`);
  expect(notesIn(split)).toEqual(['Split ']);
  expect(notesIn(inContext(split, { types: NO_SIZES }))).toEqual(['Split f32 4×3 +1']);
});
