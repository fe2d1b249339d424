import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Merger } from '../../../electron/analysis/diff/merge';
import { withAllFolds } from '../../../electron/contract/picture/view';
import { Document } from '../../../electron/document/document';
import { randomModels } from '../../diagram/random-models';
import { changesOf, compared } from '../../support/comparisons';
import { drawPicture } from '../../support/documents';

const OPERATORS = ['Relu', 'Relu', 'Elu', 'Add', 'Add', 'Mul', 'Conv', 'Conv'];
const EDITS = ['insert', 'remove', 'replace', 'attribute', 'weight'];

const layers = fc.array(
  fc.record({
    operator: fc.constantFrom(...OPERATORS),
    reach: fc.tuple(fc.nat(1), fc.nat(6)),
  }),
  { minLength: 4, maxLength: 12, size: 'max' },
);

/** Like layers in a row, whose weights may be all alike too, as those of a fresh network are. */
const graphs = fc
  .tuple(layers, fc.integer({ min: 2, max: 6 }), fc.boolean())
  .map(([layer, copies, isTrained]) => {
    const nodes = [];
    for (const { operator, reach } of Array.from({ length: copies }, () => layer).flat()) {
      const id = nodes.length;
      const [near, far] = reach.map((distance) => Math.max(id - 1 - distance, -1));
      const inputs = operator === 'Add' || operator === 'Mul' ? [near, far] : [near];
      nodes.push({ id, operator, inputs, alpha: 1, weight: isTrained ? id : 0 });
    }
    const read = new Set(nodes.flatMap(({ inputs }) => inputs));
    const loose = nodes.filter(({ id }) => !read.has(id)).map(({ id }) => id);
    return [...nodes, { id: nodes.length, operator: 'Concat', inputs: loose }];
  });

/** What is added or removed has an operator of its own, so that only one reading is right. */
function edited(original, edits) {
  const [before, after] = [structuredClone(original), structuredClone(original)];
  const truth = { added: [], removed: [], attributes: [], weights: [] };
  const insert = (nodes, reader, id, operator) => {
    const { inputs } = nodes.find((node) => node.id === reader);
    nodes.push({ id, operator, inputs: [inputs[0]] });
    inputs[0] = id;
  };
  // Of two in a row, either may be the one that was replaced.
  const relus = original.filter(({ operator }) => operator === 'Relu');
  const isLoneRelu = (node) =>
    relus.includes(node) &&
    !relus.some(({ id, inputs }) => node.inputs.includes(id) || inputs.includes(node.id));
  const targets = new Map(edits.map(([edit, number]) => [number % original.length, edit]));
  for (const [id, edit] of targets) {
    const fresh = original.length + id;
    if (edit === 'insert') {
      insert(after, id, fresh, 'Tanh');
      truth.added.push(fresh);
    } else if (edit === 'remove') {
      insert(before, id, fresh, 'Sigmoid');
      truth.removed.push(fresh);
    } else if (edit === 'replace' && isLoneRelu(original[id])) {
      after[id].operator = 'Gelu';
      truth.added.push(id);
      truth.removed.push(id);
    } else if (edit === 'attribute' && original[id].operator === 'Elu') {
      after[id].alpha = 2;
      truth.attributes.push(id);
    } else if (edit === 'weight' && original[id].operator === 'Conv') {
      after[id].weight = -1 - id;
      truth.weights.push(id);
    }
  }
  return { before, after, truth };
}

function textOf(nodes, nameOf) {
  const valueOf = (id) => (id < 0 ? 'x' : `v${nameOf(id)}`);
  const lines = nodes.map(({ id, operator, inputs, alpha, weight }) => {
    const name = nameOf(id);
    const further = { Conv: [`w${name}`], Elu: [`alpha=${alpha}.0`] }[operator] ?? [];
    const call = `n${name}: ${valueOf(id)} = ${operator}(${[...inputs.map(valueOf), ...further]})`;
    return operator === 'Conv' ? `weight w${name}: float32[1, 2] = [${weight}, 1]; ${call}` : call;
  });
  const last = nodes.find(({ operator }) => operator === 'Concat');
  return ['input x', ...lines, `output ${valueOf(last.id)}`].join('\n');
}

const shuffled = (items) => fc.shuffledSubarray(items, { minLength: items.length });

const cases = fc
  .tuple(graphs, fc.array(fc.tuple(fc.constantFrom(...EDITS), fc.nat()), { maxLength: 8 }))
  .map(([nodes, edits]) => edited(nodes, edits))
  .chain(({ before, after, truth }) =>
    fc.record({
      before: fc.constant(before),
      truth: fc.constant(truth),
      after: shuffled(after),
      // The same names, for other operations.
      names: shuffled([...Array(2 * Math.max(before.length, after.length)).keys()]),
    }),
  );

test('renaming, shuffling and editing a graph gives back exactly the edits', () => {
  const property = fc.property(cases, ({ before, after, truth, names }) => {
    const comparison = compared(
      textOf(before, (id) => id),
      textOf(after, (id) => names[id]),
    );
    const [removed, added] = comparison.unpaired;
    const own = comparison.edits.filter(({ isOwn }) => isOwn);
    const sorted = (texts) => texts.toSorted();
    expect({
      added: sorted(added.map(({ name }) => name)),
      removed: sorted(removed.map(({ name }) => name)),
      attributes: sorted(own.map(({ operations }) => operations[0].name)),
      weights: sorted(comparison.changedWeights.map(({ values }) => values[0].name)),
    }).toEqual({
      added: sorted(truth.added.map((id) => `n${names[id]}`)),
      removed: sorted(truth.removed.map((id) => `n${id}`)),
      attributes: sorted(truth.attributes.map((id) => `n${id}`)),
      weights: sorted(truth.weights.map((id) => `w${id}`)),
    });
  });
  fc.assert(property, { seed: 7, numRuns: 150, endOnFailure: true });
});

test('a model with subgraphs, constants and dead ends equals its renamed and reversed self', () => {
  const property = fc.property(randomModels, (text) => {
    // Callers depend on the names of inputs and outputs, which therefore stay.
    const outputs = text
      .match(/^output .*/gm)
      .join()
      .match(/v\d+/g);
    const renamed = text.replace(/(?<!in_)v(\d+)/g, (name, number) =>
      outputs.includes(name) ? name : `v${1000 - number}`,
    );
    const reversed = ({ graph }) => graph.node.reverse();
    const comparison = compared(text, renamed, reversed);
    expect([changesOf(comparison), comparison.areSame]).toEqual([[], true]);
  });
  fc.assert(property, { seed: 8, numRuns: 40, endOnFailure: true });
});

test('the merged model of any two has each operation once, and can be drawn', () => {
  const property = fc.property(randomModels, randomModels, (before, after) => {
    const comparison = compared(before, after);
    const { model } = new Merger(comparison);
    const restored = comparison.areRelated ? comparison.unpaired[0].length : 0;
    const listed = model.graphs.flatMap(({ operations }) => operations);
    expect(listed.toSorted((a, b) => a - b)).toEqual([
      ...Array(comparison.models[1].operations.length + restored).keys(),
    ]);
    const document = new Document(model, { name: '', path: '', size: 0, sideFiles: [] });
    expect(
      drawPicture(document, withAllFolds(document.api.diagram.firstView(), true)).boxes.x,
    ).not.toContain(NaN);
  });
  fc.assert(property, { seed: 9, numRuns: 25, endOnFailure: true });
});
