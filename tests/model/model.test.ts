import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { THE_MODEL } from '../../electron/contract/element';
import { parsePath, printPath } from '../../electron/contract/structure-path';
import { Hierarchy } from '../../electron/hierarchy/hierarchy';
import { pathOf, resolvePath } from '../../electron/hierarchy/paths';
import { formatAttribute } from '../../electron/model/attribute';
import { ModelBuilder } from '../../electron/model/builder';
import { NONE } from '../../electron/model/model';
import { parameterName } from '../../electron/model/operator';
import { propertyGroup } from '../../electron/model/properties';
import { formatType, knownElementCount } from '../../electron/model/value-type';

const RELU = { name: 'Relu', kind: 'activation', inputs: [], outputs: [], defaults: [] };

function start() {
  const builder = new ModelBuilder();
  const main = builder.addGraph({ name: 'main' });
  const add = (graph, name, inputs = [], outputs = []) =>
    builder.addOperation(graph, { name, operator: RELU, inputs, outputs });
  const finish = () => builder.finish({ format: 'test', formatLabel: 'Test', mainGraph: main.id });
  return { builder, main, add, finish };
}

describe('the builder', () => {
  test('records who makes a value, and each of its users once', () => {
    const { builder, main, add, finish } = start();
    const x = builder.addValue(main, 'x', 'input');
    const y = builder.addValue(main, 'y', 'result');
    const operation = add(main, 'twice', [x.id, NONE, x.id], [NONE, y.id]);
    main.outputs.push(y.id);
    expect(x).toMatchObject({ producer: NONE, users: [operation.id] });
    expect(y).toMatchObject({ producer: operation.id, users: [] });
    expect(finish()).toMatchObject({ inputs: [{ name: 'x' }], outputs: [{ name: 'y' }] });
  });

  test('gives a graph to the operation around it, through containers too', () => {
    const { builder, main, add } = start();
    const [owner, other] = [add(main, 'owner'), add(main, 'other')];
    const cases = builder.addContainer({
      name: 'cases',
      parent: { kind: 'operation', id: owner.id },
    });
    const inner = builder.addGraph({ name: 'first', parent: cases });
    expect([inner.owner, main.owner]).toEqual([owner.id, NONE]);
    expect([owner.subgraphs, other.subgraphs]).toEqual([[inner.id], []]);
  });

  test('keeps the facts that have a value, 0 included', () => {
    const facts = Object.entries({ zero: 0, empty: '', absent: undefined });
    expect(propertyGroup('Facts', facts)[0].properties).toEqual([{ name: 'zero', value: '0' }]);
    expect(propertyGroup('Facts', facts.slice(1))).toEqual([]);
  });
});

describe('the structure', () => {
  test('tells namesakes apart by order, and values by a sign', () => {
    const { builder, main, add, finish } = start();
    for (const name of ['a', '', 'a', 'Relu']) add(main, name);
    builder.addValue(main, 'a', 'input');
    const hierarchy = Hierarchy.of(finish());
    const textOf = (kind, id) => printPath(pathOf(hierarchy, { kind, id }));
    expect([0, 1, 2, 3].map((id) => textOf('operation', id))).toEqual([
      'main / a',
      'main / Relu',
      'main / a#2',
      'main / Relu#2',
    ]);
    expect(textOf('value', 0)).toBe('main / %a');
  });

  test('leads a path as far as it exists', () => {
    const hierarchy = Hierarchy.of(start().finish());
    expect(resolvePath(hierarchy, [])).toEqual({ element: THE_MODEL, missing: [] });
    expect(resolvePath(hierarchy, parsePath('main / a / b'))).toEqual({
      element: { kind: 'graph', id: 0 },
      missing: parsePath('a / b'),
    });
  });

  test('gives every element of any model a path that leads back to it', () => {
    const name = fc.constantFrom('', 'a', 'a#2', '%a', '"a"', 'a / b', '/', 'Relu', 'main', '\n');
    const kind = fc.constantFrom('operation', 'value', 'graph', 'container');
    const leadsBack = fc.property(fc.array(fc.tuple(kind, name, fc.nat())), (steps) => {
      const { builder, main, add, finish } = start();
      const graphs = [main];
      const parents = [THE_MODEL];
      const elements = steps.map(([kind, name, choice]) => {
        const graph = graphs[choice % graphs.length];
        const parent = parents[choice % parents.length];
        if (kind === 'value') return { kind, id: builder.addValue(graph, name, 'result').id };
        if (kind === 'graph')
          return { kind, id: graphs.push(builder.addGraph({ name, parent })) - 1 };
        const { id } =
          kind === 'operation' ? add(graph, name) : builder.addContainer({ name, parent });
        parents.push({ kind, id });
        return { kind, id };
      });
      const hierarchy = Hierarchy.of(finish());
      for (const element of elements) {
        const path = parsePath(printPath(pathOf(hierarchy, element)));
        expect(resolvePath(hierarchy, path)).toEqual({ element, missing: [] });
      }
    });
    fc.assert(leadsBack, { seed: 1, numRuns: 200 });
  });
});

test('arguments are named by parameter, by place in a variadic one, or by position', () => {
  const parameters = [{ name: 'count' }, { name: 'state', isVariadic: true }];
  const named = (list) => [0, 1, 2].map((position) => parameterName(list, position));
  expect(named(parameters)).toEqual(['count', 'state[0]', 'state[1]']);
  expect(named(parameters.slice(0, 1))).toEqual(['count', '1', '2']);
});

test('a type has a short spelling, and a size as far as that is known', () => {
  const type = { kind: 'tensor', elementType: 'bfloat16', shape: ['n', 3, null, 4] };
  expect(formatType(type, 'short')).toBe('bf16 n×3×?×4');
  expect(knownElementCount(type)).toBe(12);
  expect(knownElementCount({ ...type, shape: [0, 3] })).toBe(0);
  expect(knownElementCount({ ...type, shape: undefined })).toBeUndefined();
});

test.each([
  [[1, 2], '[1, 2]'],
  [[1, 2, 3], '[1, 2, …]'],
  [{ kind: 'bytes', bytes: Uint8Array.of(1, 2, 255) }, '3 bytes: 01 02 …'],
])('an attribute says when it is cut short: %j', (value, text) => {
  expect(formatAttribute({ name: 'a', value }, 2)).toBe(text);
});
