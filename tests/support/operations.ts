import { expect, test } from 'vitest';
import { ModelBuilder } from '../../electron/model/builder';
import { NONE } from '../../electron/model/model';
import { macsOf } from '../../electron/semantics/macs';

/** Shapes are written `2x3`, with `?` for unknown, `name:` before and a layout after. */
export function oneOperation(operator, signature: string, attributes = {}) {
  const builder = new ModelBuilder();
  const graph = builder.addGraph({ name: 'main' });
  const [inputs, outputs] = signature.split(' -> ').map((side, isResult) =>
    side.split(', ').map((text, i) => {
      if (text === '_') return { id: NONE, name: '' };
      const [, name = `v${i}`, sizes, layout] = /^(?:(\S+):)?(\S+)(?: (\w+))?$/.exec(text);
      const value = builder.addValue(graph, name, isResult ? 'result' : 'input');
      const shape = sizes.split('x').map((size) => (size === '?' ? null : Number(size)));
      value.type = { kind: 'tensor', elementType: 'float32', shape, layout };
      return value;
    }),
  );
  const operation = builder.addOperation(graph, {
    name: '',
    operator,
    inputs: inputs.map(({ id }) => id),
    inputNames: inputs.map(({ name }) => name),
    outputs: outputs.map(({ id }) => id),
    attributes: Object.entries(attributes).map(([name, value]) => ({ name, value })),
  });
  return { model: builder.finish({ format: '', formatLabel: '', mainGraph: 0 }), operation };
}

/** A test for each row: an operator's name, a signature, its MACs and perhaps attributes. */
export function checkMacs(operatorOf, rows) {
  test.each(rows)('%s(%s)', (name, signature, expected, attributes = undefined) => {
    const { model, operation } = oneOperation(operatorOf(name), signature, attributes);
    const typing = { typeOf: (id) => model.values[id].type, inside: () => typing };
    expect(macsOf(model, operation, typing)).toBe(expected);
  });
}
