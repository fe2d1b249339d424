import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { elementKey, elementOfKey } from '../../electron/contract/element';
import { withFocus } from '../../electron/contract/picture/view';
import { drawPicture } from '../support/documents';
import { onnxDocument } from '../support/onnx';
import { boxesOf, hasBoxFor } from '../support/pictures';
import { contains, overlap } from '../support/rectangles';
import { randomActions, randomModels, viewAfter } from './random-models';
import { randomNetworks } from './random-networks';

/** Networks are the larger ones, and so are tried fewer times. */
const MODELS = [
  { texts: randomModels, numRuns: 40 },
  { texts: randomNetworks.map(({ text }) => text), numRuns: 6 },
];

function forAnyView(seed: number, check) {
  const predicate = (text, actions, number) => {
    const document = onnxDocument(text);
    const view = viewAfter(document, actions);
    const picture = drawPicture(document, view);
    const pick = (items) => items[number % items.length];
    check({ text, document, view, picture, boxes: boxesOf(picture), pick });
  };
  for (const { texts, numRuns } of MODELS) {
    const property = fc.property(texts, randomActions, fc.nat(), predicate);
    fc.assert(property, { seed, numRuns, endOnFailure: true });
  }
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** What reads what, by the model alone, looking through the Quantize pairs that `isBadge`. */
function dependenciesOf({ operations, values, graphs, mainGraph }, isBadge) {
  const sourceOf = (id) => {
    const { producer } = values[id];
    if (producer < 0) return { kind: 'value', id };
    if (isBadge(operations[producer])) return sourceOf(operations[producer].inputs[0]);
    return { kind: 'operation', id: producer };
  };
  const reads = operations.flatMap(({ id, inputs }) =>
    inputs.map((input) => ({ from: sourceOf(input), to: { kind: 'operation', id } })),
  );
  const outputs = graphs.flatMap((graph) =>
    graph.outputs.map((id) => ({
      from: sourceOf(id),
      to: { kind: 'value', id },
      isInner: graph.id !== mainGraph,
    })),
  );
  return [...reads, ...outputs];
}

/** A Shape, or what reads one and gives a shape in turn. */
function measures({ operations, values }, id) {
  const { operator, inputs } = operations[id];
  const source = operations[values[inputs[0]].producer];
  return (
    operator.name === 'Shape' || (operator.name === 'Concat' && source?.operator.name === 'Shape')
  );
}

function isOnlyMeasured({ operations, values, graphs }, id) {
  const {
    operator,
    outputs: [result],
  } = operations[id];
  const users = values[result].users.map((user) => operations[user].operator.name);
  const isOutput = graphs.some(({ outputs }) => outputs.includes(result));
  return operator.name === 'Reshape' && !isOutput && [...new Set(users)].join() === 'Shape';
}

describe('in any view of any model', () => {
  test('each operation is drawn or counted exactly once', () => {
    forAnyView(1, ({ document: { model }, view, picture, boxes }) => {
      const countIn = (parent) =>
        sum(boxes.filter((box) => box.parent === parent).map((box) => box.operations));
      const all = model.graphs[model.mainGraph].operations.length;
      expect(countIn(-1) + sum(Object.values(picture.hidden))).toBe(all);

      const drawn = boxes
        .filter(({ kind }) => kind === 'operation')
        .map(({ element }) => element.id);
      expect(new Set(drawn).size).toBe(drawn.length);
      // The members of a stack are alike in all but what is usually hidden.
      const showsNoise = view.showsConstants || view.showsShapeArithmetic || view.showsQuantization;
      for (const { index, kind, isOpen, repeat, operations } of boxes) {
        if (kind !== 'group' || !isOpen || (showsNoise && repeat > 1)) continue;
        expect(countIn(index) * repeat).toBe(operations);
      }
    });
  });

  test('no boxes overlap, and none sticks out of its frame', () => {
    forAnyView(2, ({ boxes }) => {
      const clash = (a, b) => a.index < b.index && a.parent === b.parent && overlap(a, b);
      expect(boxes.filter((a) => boxes.some((b) => clash(a, b)))).toEqual([]);
      expect(boxes.filter((box) => box.parent >= 0 && !contains(boxes[box.parent], box))).toEqual(
        [],
      );
    });
  });

  test('no dependency is lost or invented', () => {
    forAnyView(3, ({ document, view, picture: { edges }, boxes }) => {
      const { model } = document;
      const isBadge = ({ operator }) => operator.kind === 'quantization' && !view.showsQuantization;
      const isHidden = ({ kind, id }) => {
        if (kind === 'value') return model.values[id].origin === 'weight';
        const { name } = model.operations[id].operator;
        if (name === 'Constant') return !view.showsConstants || !view.showsShapeArithmetic;
        if (measures(model, id) || isOnlyMeasured(model, id)) return !view.showsShapeArithmetic;
        return isBadge(model.operations[id]);
      };
      const isWithin = (box, frame) =>
        box === frame || (box >= 0 && isWithin(boxes[box].parent, frame));
      /** Its own box, or the closed box or the stack that hides it. */
      const holdersOf = (element) => {
        const lit = [
          ...document.api.diagram.highlight({ kind: 'elements', elements: [element] }, view).boxes,
        ];
        const isItsKind = ({ kind }) =>
          element.kind === 'operation' ? kind !== 'stub' : kind === 'input' || kind === 'output';
        return lit.filter((box) => isItsKind(boxes[box]));
      };
      const dependencies = dependenciesOf(model, isBadge)
        .filter(({ from, to }) => !isHidden(from) && !isHidden(to))
        .map(({ from, to, isInner }) => ({ from: holdersOf(from), to: holdersOf(to), isInner }))
        .filter(({ to, isInner }) => !(isInner && to.length === 0));

      const originOf = (box) => {
        const { kind, element } = boxes[box];
        if (kind !== 'stub') return [box];
        const producer = element.kind === 'value' ? model.values[element.id].producer : -1;
        const same = boxes.filter(
          (each) => each.kind !== 'stub' && elementKey(each.element) === elementKey(element),
        );
        return producer >= 0
          ? holdersOf({ kind: 'operation', id: producer })
          : same.map(({ index }) => index);
      };
      const drawn = Array.from(edges.from, (from, edge) => ({
        from: originOf(from),
        to: edges.to[edge],
      }));
      const isListedIn = (pill, frame) =>
        boxes[pill].parent === frame && /^\d+ (in|out)puts$/.test(boxes[frame].details);
      const standsFor = (box, proxies) =>
        proxies.some(
          (holder) =>
            box === holder ||
            isListedIn(holder, box) ||
            (boxes[holder].repeat > 1 && isWithin(box, holder)),
        );
      const shows = (edge, { from, to }) =>
        edge.from.some((box) => standsFor(box, from)) && standsFor(edge.to, to);
      const isInternal = ({ from, to }) =>
        from.some((box) => standsFor(box, to)) || to.some((box) => standsFor(box, from));

      const lost = dependencies.filter(
        (each) => !isInternal(each) && !drawn.some((edge) => shows(edge, each)),
      );
      expect(lost).toEqual([]);
      expect(drawn.filter((edge) => !dependencies.some((each) => shows(edge, each)))).toEqual([]);
    });
  });

  test('any operation can be revealed, also from a focus on some group', () => {
    forAnyView(4, ({ document, view, boxes, pick }) => {
      const group = pick(
        boxes.filter(({ kind, element }) => kind === 'group' && element.kind === 'group'),
      );
      const { id } = pick(
        document.model.operations.filter(({ operator }) => operator.name !== 'Constant'),
      );
      const element = { kind: 'operation', id };
      for (const start of group ? [view, withFocus(view, group.element)] : [view]) {
        const shown = document.api.diagram.reveal(element, start).view ?? start;
        expect(hasBoxFor(drawPicture(document, shown), element)).toBe(true);
        expect(document.api.diagram.reveal(element, shown).view).toBeNull();
      }
    });
  });

  test('each box has a path that leads back to it', () => {
    forAnyView(5, ({ document, picture }) => {
      for (const element of Array.from(picture.boxes.element, elementOfKey)) {
        const { path } = document.api.inspector.select(element, []);
        expect(document.api.model.resolvePath(path)).toMatchObject({ hits: [{ element }] });
      }
    });
  });

  test('a bookmark gives the same picture when the file is read again', () => {
    forAnyView(6, ({ text, document, view, picture }) => {
      const again = onnxDocument(text);
      const restored = drawPicture(
        again,
        again.api.diagram.restore(document.api.diagram.bookmark(view, null)).view,
      );
      const looks = (each) => boxesOf(each).map(({ title, x, y, isOpen }) => [title, x, y, isOpen]);
      expect(looks(restored)).toEqual(looks(picture));
    });
  });

  test('the tree has one row for each operation', () => {
    forAnyView(7, ({ document, pick }) => {
      const elements = document.model.operations.map(({ id }) => ({ kind: 'operation', id }));
      let state = document.api.model.overview().firstTree;
      for (const element of elements) ({ state } = document.api.tree.reveal(element, state));
      const { rows } = document.api.tree.rows(state, { start: 0, count: Infinity });
      const listed = rows
        .filter(({ element }) => element.kind === 'operation')
        .map(({ element }) => element);
      expect(listed.toSorted((a, b) => a.id - b.id)).toEqual(elements);
      const one = pick(elements);
      expect(rows[document.api.tree.reveal(one, state).index].element).toEqual(one);
    });
  });
});
