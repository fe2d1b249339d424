import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { amountOf } from '../../../electron/analysis/measure';
import { corpusPath, describeCorpus } from '../../support/corpus';
import { onnxModel } from '../../support/onnx';
import { overlayOf, painted } from '../../support/overlays';
import { SAVINGS } from '../../support/text-encodings';

const model = onnxModel(`
  input x; weight w: float32[1]
  conv: a = Conv(x, w)
  größe: b = Mul(a, w)
  "=sum": c = Relu(b)
  Add: y = Add(c, c)
  output y`);
const read = (content, ...more) => overlayOf(model, content, ...more);
const figures = (content, ...more) => painted(model, read(content, ...more));
const TABLE = 'name,time\nconv,1234.5\ngröße,0.25\n';

describe("the user's table", () => {
  it.each([
    ['commas', TABLE],
    ['semicolons and decimal commas', 'name;time\nconv;1234,5\ngröße;0,25'],
    ['tabs, without headings', 'conv\t1234,5\ngröße\t0,25'],
    ['thousands separators', 'name;time\nconv;1.234,5\ngröße;0,25'],
    ['quoted numbers', 'name,time\nconv,"1,234.5"\ngröße, "0.25"'],
    ['spaces in numbers', 'name;time\nconv;1\u202f234,5 ms\ngröße;0,25 ms'],
    ['mixed units', 'name,time\nconv,1.2345 s\ngröße,0.25ms'],
    [
      'a title, gaps and a total',
      'Run 3, on a laptop;\n;\nname;time\nconv;1234,5\n\ngröße;0,25\nTotal;1234,75',
    ],
    ['a declared delimiter', 'sep=|\nname|time\nconv|1234.5\ngröße|0.25'],
    ['a line break in a heading', 'name,"time\nin ms"\nconv,1234.5\ngröße,0.25\nAdd,'],
    ["pandas' index", ',name,time\n0,conv,1234.5\n1,größe,0.25'],
    ['names in the last column', 'time,layer\n1234.5,conv\n0.25,größe'],
    ['names along a row', 'conv,größe\n1234.5,0.25'],
    ['a heading that is a name in the model', 'y,time\nconv,1234.5\ngröße,0.25'],
    ['a gap in the first row', 'Add,n/a\nconv,1234.5\ngröße,0.25'],
    ['wide digits and a loose accent', 'conv,１２３４.５\ngro\u0308ße,0.25'],
    ['paths and values', 'main / conv,1234.5\nb,0.25'],
    ['Windows-1252', Buffer.from(TABLE, 'latin1')],
    ['a byte-order mark', SAVINGS['a byte-order mark'](TABLE)],
    ['UTF-16', SAVINGS['UTF-16 LE'](TABLE)],
    ['a JSON object', { conv: 1234.5, größe: 0.25 }],
    [
      'JSON records',
      [
        { name: 'conv', time: 1234.5 },
        { time: '0.25', name: 'größe' },
      ],
    ],
    [
      'JSON records under a key',
      {
        run: 3,
        rows: [
          { op: 'conv', time: 1234.5 },
          { op: 'größe', time: 0.25 },
        ],
      },
    ],
    ['JSON records by name', { conv: { time: 1234.5 }, größe: { time: 0.25 } }],
    ['JSON columns', { time: { conv: 1234.5, größe: 0.25 } }],
    ['JSON lists', { name: ['conv', 'größe'], time: [1234.5, 0.25] }],
    [
      'JSON lines with NaN',
      '{"n":"conv","t":1234.5}\n{"n":"größe","t":0.25}\n{"n":"Add","t":NaN}\n',
    ],
  ])('is read with %s', (_, content) => {
    const overlay = read(content);
    expect(painted(model, overlay)).toEqual({ conv: 1234.5, größe: 0.25 });
    expect([overlay.measures.length, overlay.unmatched]).toEqual([1, []]);
  });

  it('gives a measure for each column, and lists the rows that match nothing', () => {
    const overlay = read("name,Device,Time\nconv,GPU,6\ngröße,CPU,\n'=sum,CPU,2\ngone,CPU,2");
    expect(overlay.measures.map(({ title }) => title)).toEqual(['Time', 'Device']);
    expect(painted(model, overlay)).toEqual({ conv: 6, '=sum': 2 });
    expect(painted(model, overlay, 'Device')).toEqual({ conv: 'GPU', größe: 'CPU', '=sum': 'CPU' });
    expect(overlay.unmatched).toMatchObject([{ name: 'gone', amount: 2, share: 0.2 }]);
    expect(overlay.deviceChanges).toMatchObject([{ from: 0, to: 1 }]);
  });

  it('sums a shared weight once, and gives its error or label to every reader', () => {
    const overlay = read('name,bytes,error,type\nw,4,0.5,8bit');
    expect(painted(model, overlay, 'bytes')).toEqual({ conv: 4 });
    expect(painted(model, overlay, 'error')).toEqual({ conv: 0.5, größe: 0.5 });
    expect(painted(model, overlay, 'type')).toEqual({ conv: '8bit', größe: '8bit' });
  });

  it.each([
    ['mean time', '1', '2', 3],
    ['part', '40%', '60 %', 100],
    ['zeros', '40%', '90%', 90],
    ['max_abs_error', '1', '2', 2],
    ['change', '−1', '2', 2],
    ['absmax', '1', '2', 2],
    ['amax', '1', '2', 2],
    ['min', '1', '2', 1],
    ['SQNR (dB)', '31', '7', 7],
    ['psnr', '31', 'inf', 31],
    ['cosineSimilarity', '0.9', '0.99', 0.9],
    ['cosine distance', '0.1', '0.01', 0.1],
    ['SNR drop', '3', '14', 14],
  ])('gives a group of “%s” %s and %s the figure %s', (heading, first, second, figure) => {
    const [measure] = read(`name,${heading}\nconv,${first}\nAdd,${second}`).measures;
    expect([amountOf(measure, [0, 1, 2, 3]), measure.total]).toEqual([figure, figure]);
  });

  it.each([
    ['inf', Infinity],
    ['-Infinity', -Infinity],
    ['1.#INF', Infinity],
    ['NaN', NaN],
    ['-nan(ind)', NaN],
  ])('takes %s for worse than any number', (cell, figure) => {
    const [measure] = read(`name,absmax\nconv,872\nAdd,${cell}\nb,0.9`).measures;
    expect([amountOf(measure, [0, 1, 2, 3]), amountOf(measure, [0, 1])]).toEqual([figure, 872]);
  });

  it('keeps a column that has no finite number', () => {
    expect(read('{"conv": NaN, "Add": Infinity}').figures).toEqual(
      new Map([
        [0, [NaN]],
        [3, [Infinity]],
      ]),
    );
  });

  it('tells 0 from no amount where a group shows its largest', () => {
    const [{ byLeaf, total }] = read('name,error\nconv,-2\nAdd,0').measures;
    expect([...byLeaf, total]).toEqual([-2, NaN, NaN, 0, 0]);
  });

  it('reads an ambiguous number only by evidence or by choice', () => {
    expect(() => read('name;n\nconv;1,234')).toThrow(
      '“1,234” in row 2 of dropped may mean 1234 or 1.234',
    );
    expect(() => read('name;n\nconv;1.234')).toThrow('may mean');
    expect(figures('name;n\nconv;1,234', 'a.csv', ',').conv).toBe(1.234);
    expect(figures('name;n\nconv;1,234\nAdd;0,5').conv).toBe(1.234);
    expect(figures('name;n\nconv;1,234\nAdd;1,234,567').conv).toBe(1234);
    expect(figures('name,n\nconv,1.234').conv).toBe(1.234);
  });

  it('does not pass over what is no number, or in another unit', () => {
    expect(read('name,n\nconv,1\nAdd,2\nb,big').summary).toContain(
      '1 cell without a number, such as “big”',
    );
    expect(() => read('name,n\nconv,1 ms\nAdd,2 MB')).toThrow('“2 MB” in row 3');
    expect(read('name,n\nconv,1\n,2').summary).toContain('1 row without a name');
    expect(() => read('name,time\n', 'a.csv')).toThrow('a.csv has no row with both');
    expect(() => read('{"conv": 1, "Add": }')).toThrow('not valid JSON');
  });

  it("says that another model's hardly matches", () => {
    expect(read('name,time\nfc1,1\nfc2,2').summary).toBe(
      '0 of 2 rows matched. The table may be about another model.',
    );
  });

  it('is recognised from the start of a long file', () => {
    const records = Array(5000).fill({ name: 'größe', time: 1 });
    expect(figures(records)).toEqual({ größe: 5000 });
    expect(figures('größe;1\n'.repeat(10_000))).toEqual({ größe: 10_000 });
  });

  it.each([
    ['nothing', ''],
    ['operators on lines', 'Conv\nAdd\nRelu\n'],
    ['operators with commas', 'Add, Conv, Relu\nMul, Gemm, Tanh\n'],
    ['operators in JSON', ['Add', 'Conv']],
    [
      'a model in JSON',
      { irVersion: 8, graph: { name: 'conv', node: [{ name: 'conv', input: ['x'] }] } },
    ],
    [
      'a model in text',
      '<ir_version: 8>\nmain (float x) => (float y) {\n  c = Conv(x, w, b)\n  y = Relu(c)\n}\n',
    ],
  ])('is not found in %s', (_, content) => {
    expect(read(content)).toBeUndefined();
  });
});

const NO_MODELS = /expected|sources|first-picture|onnx-analysis|\.csv$|_prof\.json$/;

describeCorpus('the files of models', () => {
  it('are never taken for overlays', () => {
    const files = fs
      .readdirSync(corpusPath(), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && !NO_MODELS.test(entry.parentPath + entry.name))
      .map((entry) => path.join(entry.parentPath, entry.name))
      .filter((file) => fs.statSync(file).size < 5e6);
    expect(files.length).toBeGreaterThan(50);
    expect(files.filter((file) => read(fs.readFileSync(file)))).toEqual([]);
  });
});
