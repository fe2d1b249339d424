import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { cppHeader } from '../../electron/export/signatures/header';
import { rustBinding, rustSignature } from '../../electron/export/signatures/rust';
import { AWKWARD_NAMES, isInstalled, outputOf } from '../support/compilers';
import { scratchFolder } from '../support/scratch';

const port = (name: string, elementType = 'float32', shape = [1], more = {}) => ({
  name,
  type: { kind: 'tensor', elementType, shape },
  ...more,
});

describe('Rust', () => {
  test.each([
    [port('x', 'float16', [1, 3, 'height', null]), 'Tensor<B, 4>', 'Tensor<B, 4>'],
    [port('x', 'uint8', [1, 2]), 'Tensor<B, 2, Int>', 'Tensor<B, 2, Int>'],
    [port('x', 'bool', [2]), 'Tensor<B, 1, Bool>', 'Tensor<B, 1, Bool>'],
    [port('x', 'float64', []), 'f64', 'f64'],
    [port('x', 'bool', []), 'bool', 'bool'],
    [port('x', 'int64', [3], { isShape: true }), '[usize; 3]', '[i64; 3]'],
  ])('spells type %#', (value, old, current) => {
    expect(rustBinding(value, '0.14')).toBe(`x: ${old}`);
    expect(rustBinding(value, 'current')).toBe(`x: ${current}`);
  });

  test('only the current spelling has the small scalars', () => {
    expect(rustBinding(port('x', 'float16', []), 'current')).toBe('x: half::f16');
    expect(() => rustBinding(port('x', 'float16', []), '0.14')).toThrow('Burn has no type for');
  });

  test.each([
    ['42', '_42', '_42'],
    ['pixelValues:0', 'pixelValues_0', 'pixel_values_0'],
    ['/head/Out.1', '_head_Out_1', 'head_out_1'],
    ['3x', '_3x', '_3x'],
    ['type', 'type_', 'type_'],
  ])('names %s %s, or now %s', (name, old, current) => {
    expect(rustBinding(port(name), '0.14')).toBe(`${old}: Tensor<B, 1>`);
    expect(rustBinding(port(name), 'current')).toBe(`${current}: Tensor<B, 1>`);
  });

  test('a name that is an identifier already does not give way to a cleaned one', () => {
    const { inputs } = rustSignature('forward', [port('a.b'), port('a_b')], [], '0.14');
    expect(inputs.map(({ identifier }) => identifier)).toEqual(['a_b_2', 'a_b']);
  });

  test.skipIf(!isInstalled('rustc')).each(['0.14', 'current'])(
    'rustc takes the %s signature of any names',
    (spelling) => {
      const inputs = AWKWARD_NAMES.map((name) => port(name));
      const outputs = [port('y', 'int64', [1, 2]), port('z', 'bool')];
      const { signature } = rustSignature('match', inputs, outputs, spelling);
      const folder = scratchFolder({
        'lib.rs': `
          pub struct Float; pub struct Int; pub struct Bool;
          pub struct Tensor<B, const N: usize, K = Float>(B, K);
          pub struct Model<B>(B);
          impl<B> Model<B> { ${signature} { todo!() } }`,
      });
      const args = ['--edition=2021', '--crate-type=lib', '--emit=metadata', 'lib.rs'];
      expect(() => outputOf('rustc', args, folder)).not.toThrow();
    },
  );
});

test.skipIf(!isInstalled('g++'))('C++ gives back every name, from two source files', () => {
  const models = AWKWARD_NAMES.map((name) => ({
    name,
    entryPoints: [{ name, inputs: [name, 'second'], outputs: [name] }],
  }));
  const folder = scratchFolder({
    'names.h': cppHeader(models, 'app::models'),
    'other.cpp': '#include "names.h"\nint count() { return app::models::entry_points.size(); }',
    'main.cpp': `
      #include "names.h"
      #include "names.h"
      #include <iostream>
      int count();
      int main() {
        std::cout << count();
        for (auto& model : app::models::entry_points) {
          auto& ends = app::models::signatures.at(model.first).at(model.second.at(0));
          std::cout << '|' << model.first << ends.inputs.at(0) << ends.inputs.at(1) << ends.outputs.at(0);
        }
      }`,
  });
  const flags = ['-std=c++11', '-Wall', '-Werror', '-pedantic'];
  outputOf('g++', [...flags, 'main.cpp', 'other.cpp', '-o', 'names'], folder);

  const [count, ...rows] = String(outputOf(path.join(folder, 'names'), [], folder)).split('|');
  expect(Number(count)).toBe(AWKWARD_NAMES.length);
  expect(rows.sort()).toEqual(AWKWARD_NAMES.map((name) => `${name}${name}second${name}`).sort());
});
