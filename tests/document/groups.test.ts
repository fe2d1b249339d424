import { describe, expect, test } from 'vitest';
import { controlsOf } from '../../electron/contract/picture/controls';
import { withFocus, withFold } from '../../electron/contract/picture/view';
import { transformer } from '../support/architectures';
import { drawPicture } from '../support/documents';
import { elementNamed, onnxDocument } from '../support/onnx';
import { boxTitled, hasBoxFor, outlineOf } from '../support/pictures';

const ALL = { start: 0, count: 1000 };
const document = onnxDocument(transformer(4));
const { firstTree } = document.api.model.overview();
const firstView = document.api.diagram.firstView();
const named = (name: string) => elementNamed(document.model, name);
const at = (path: string) => document.api.model.resolvePath(path).hits[0].element;
const labels = (entries) => entries.map(({ label }) => label);

describe('a group', () => {
  const mlp = at('main / layers.0–3 / layers.2 / mlp');

  test('has a path, crumbs and details', () => {
    const { path, crumbs, details, canFocus } = document.api.inspector.select(mlp, []);
    expect(path).toBe('main / layers.0–3 / layers.2 / mlp');
    expect(labels(crumbs)).toEqual(['main', 'layers.0–3', 'layers.2', 'MLP']);
    expect(canFocus).toBe(true);
    const linksIn = (title) =>
      details.sections.find((each) => each.title === title).rows.map(({ link }) => link.text);
    expect(['Inputs', 'Outputs', 'Weights'].map(linksIn)).toEqual([
      ['r2'],
      ['o2'],
      ['up2', 'down2'],
    ]);
  });

  test('is among the crumbs of its operations, but not in their paths', () => {
    const { path, crumbs } = document.api.inspector.select(named('/model/layers.2/mlp/Gelu'), []);
    expect(path).toBe('main / /model/layers.2/mlp/Gelu');
    expect(labels(crumbs)).toEqual(['main', 'layers.0–3', 'layers.2', 'MLP', 'Gelu']);
  });

  test('has the rest of its level as siblings', () => {
    const { rows } = document.api.tree.siblings(mlp, '', ALL);
    expect(rows.map(({ label, module, name }) => module ?? name ?? label)).toEqual([
      'norm',
      'attn',
      'Add',
      'MLP',
      'Add_1',
    ]);
  });

  test('is revealed by stepping to its member', () => {
    const picture = drawPicture(document, document.api.diagram.reveal(mlp, firstView).view);
    expect(boxTitled(picture, 'MLP')).toMatchObject({ element: mlp, isOpen: false });
  });

  test('that the model lacks is named as missing', () => {
    const { hits, error } = document.api.model.resolvePath('main / layers.0–3 / layers.9');
    expect([hits[0].label, error]).toEqual(['layers.0–3', 'layers.0–3 has no group layers.9.']);
  });
});

test('an input in a bundle is revealed by opening that', () => {
  const past = named('%past.2');
  expect(hasBoxFor(drawPicture(document, firstView), past)).toBe(false);
  expect(
    hasBoxFor(drawPicture(document, document.api.diagram.reveal(past, firstView).view), past),
  ).toBe(true);
});

describe('the tree', () => {
  const rowsOf = (state) =>
    document.api.tree
      .rows(state, ALL)
      .rows.map(({ label, module, name, note }) => `${label} ${module ?? name ?? note}`);

  test('lists groups', () => {
    expect(rowsOf(firstTree)).toEqual([
      'main 63',
      'Inputs 6',
      'Weights 18',
      'Embedding embed',
      'Log ',
      'layers.0–3 ×4',
      'Linear lm_head',
      'Outputs 5',
    ]);
  });

  test('keeps what is hidden in a folder of its group', () => {
    const { state, index } = document.api.tree.reveal(
      named('/model/layers.1/attn/Shape'),
      firstTree,
    );
    expect(rowsOf(state).slice(index - 1, index + 1)).toEqual(['Hidden 1', 'Shape ']);
  });

  test('lists the operations as the file does when groups are off', () => {
    expect(rowsOf({ ...firstTree, hidesGroups: true })).toHaveLength(4 + 63);
  });
});

describe('after the file is rewritten with a layer more', () => {
  const longer = onnxDocument(`unused = Constant(value=int64[] = [0])\n${transformer(5)}`);
  const picture = drawPicture(document, firstView);
  const [, next] = controlsOf(picture, boxTitled(picture, 'layers.0–3 ×4').index);
  const view = next.apply(withFold(firstView, boxTitled(picture, 'MLP').foldKey, true));

  test('folds, the member and the selection are kept', () => {
    const name = '/model/layers.1/mlp/Gelu';
    const restored = longer.api.diagram.restore(document.api.diagram.bookmark(view, named(name)));
    expect(restored.selection).toEqual(elementNamed(longer.model, name));
    expect(hasBoxFor(drawPicture(longer, restored.view), restored.selection)).toBe(true);
  });

  test('what is gone is dropped', () => {
    const stack = at('main / layers.0–3');
    const restored = longer.api.diagram.restore(
      document.api.diagram.bookmark(withFocus(view, stack), stack),
    );
    expect(restored.selection).toEqual({ kind: 'graph', id: 0 });
    expect(outlineOf(drawPicture(longer, restored.view))).toContain('Linear');
  });
});
