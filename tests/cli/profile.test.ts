import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { netloupe, netloupeJson } from '../support/cli';
import { onnxFile } from '../support/onnx';
import { kernel, profileText } from '../support/overlays';
import { scratchFile, scratchFolder } from '../support/scratch';

function files() {
  const kernels = [
    kernel('=relu', 'Relu', 10),
    kernel('tanh', 'Tanh', 25),
    kernel('Gelu', 'Gelu', 5),
  ];
  return [
    onnxFile('input x; "=relu": a = Relu(x); tanh: y = Tanh(a); output y'),
    scratchFile('profile.json', profileText(kernels)),
  ];
}

describe('netloupe profile', () => {
  it('lists the slowest operations', () => {
    const { stdout } = netloupe('profile', ...files(), '--top', '1');
    expect(stdout).toMatch(/25 µs +63% +Tanh +CPU +Tanh +main \/ tanh\nand 1 more/);
  });

  it('prints JSON', () => {
    expect(netloupeJson('profile', ...files())).toMatchObject({
      totalMicroseconds: 40,
      operations: [
        { name: 'tanh', microseconds: 25, medianMicroseconds: 25, kernel: 'Tanh' },
        { name: '=relu', microseconds: 10 },
      ],
      unmatched: [{ name: 'Gelu', microseconds: 5 }],
    });
  });

  it('lists the worst first, and takes the choice of what is bad', () => {
    const [model] = files();
    const ranking = (table, ...flags) => {
      const report = netloupeJson('profile', model, scratchFile('a.csv', table), ...flags);
      return [...report.operations.map(({ name }) => name), report.measures[0].total];
    };
    expect(ranking('name,absmax\n=relu,872\ntanh,nan')).toEqual(['tanh', '=relu', 'NaN']);
    const ratios = 'name,snr\n=relu,31\ntanh,7';
    expect(ranking(ratios)).toEqual(['tanh', '=relu', 7]);
    expect(ranking(ratios, '--worst', 'high', '--combine', 'sum')).toEqual(['=relu', 'tanh', 38]);
  });

  it('saves names as text, in a table that it reads again', () => {
    const [model, profile] = files();
    const saved = path.join(scratchFolder(), 'times.csv');
    netloupe('profile', model, profile, '-o', saved);
    expect(fs.readFileSync(saved, 'utf8')).toContain(`"'=relu","Relu","main / =relu",10,"CPU"`);
    expect(netloupeJson('profile', model, saved).operations[1]).toMatchObject({
      name: '=relu',
      values: { 'Time (µs)': 10 },
    });
  });

  it('refuses a file that is no overlay', () => {
    const [model] = files();
    const { status, stderr } = netloupe('profile', model, model);
    expect([status, stderr]).toEqual([
      2,
      expect.stringContaining('is not an ONNX Runtime profile'),
    ]);
  });
});
