import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { NO_ASSUMPTIONS } from '../../../electron/contract/assumptions';
import { Document } from '../../../electron/document/document';
import { bufferSource } from '../../../electron/io/byte-source';
import { printPickled } from '../../../electron/io/pickle/print';
import { Unpickler } from '../../../electron/io/pickle/unpickle';
import { finish } from '../../../electron/model/job';
import { findingsOf } from '../../support/checks';
import { factsOf } from '../../support/inspect';
import { call, checkpoint, dictionary, entriesOf, fixture, pickle } from '../../support/pytorch';
import { stored, tensor, text } from '../../support/pytorch';
import { scratchFile } from '../../support/scratch';
import { float32 } from '../../support/weight-files';

const open = (bytes: Buffer) => Document.open(scratchFile('m.pt', bytes));
const messageOf = (document, wanted) =>
  findingsOf(document).find(({ rule }) => rule === wanted)?.message;

test.each([
  ['\x8a\x09\0\0\0\0\0\0\0\0\xff', '-18446744073709551616'],
  ['J\xfe\xff\xff\xff', '-2'],
  ['G?\xe0\0\0\0\0\0\0', '0.5'],
  ['(I01\nI00\nL7L\nl', '[True, False, 7]'],
  ['\x8f(K\x01K\x02\x90', '{1, 2}'],
  ['\x8c\x01a\x8c\x01B\x93)\x81}\x8c\x01xNsb', 'a.B(x=None)'],
  ['(K\x01ia\nB\n', 'a.B(1)'],
  ['ccollections\nOrderedDict\n]](U\x01kK\x01ea\x85R', '{"k": 1}'],
  [']q\0h\0a', '[[[[[[[[…]]]]]]]]'],
])('the opcodes %j are %s', (opcodes, expected) => {
  expect(printPickled(new Unpickler(bufferSource(pickle(opcodes))).next())).toBe(expected);
});

describe('a memo', () => {
  const doubled = (inner: string) => inner + '2\x86'.repeat(60);
  const weight = tensor('0', [1], [1]);

  test('that doubles a tensor again and again is refused', async () => {
    await expect(open(checkpoint(doubled(weight)))).rejects.toThrow(
      /limit of .* one pickle expands to/,
    );
  });

  test('that doubles plain data costs only the end of its text', async () => {
    const document = await open(
      checkpoint(dictionary({ weight, bomb: doubled('N') }), { 'm/data/0': float32(1) }),
    );
    expect(factsOf(document).Entries.bomb).toMatch(/^\({8}…/);
  });

  test('that nests a tensor too deeply is refused', async () => {
    await expect(open(checkpoint(weight + '\x85'.repeat(1000)))).rejects.toThrow(
      'limit of 200 levels',
    );
  });
});

describe('check', () => {
  const print = call('__builtin__', 'print', text('loaded'));

  test('lists the globals, and warns of none that only make data', async () => {
    const findings = findingsOf(await Document.open(fixture('training.ckpt')));
    expect(findings.map(({ rule }) => rule)).toEqual(['pickle-globals']);
    expect(findings[0].message).toMatch(
      /argparse\.Namespace, collections\.OrderedDict.*_rebuild_tensor_v2/,
    );
  });

  test.each([
    ['a call whose result is dropped', `${print}0N`, 'builtins.print'],
    [
      'a name that leads on from a harmless one',
      `${text('torch')}${text('Size.mro')}\x93`,
      'torch.Size.mro',
    ],
    ['a class that only TorchScript may define', call('__torch__', 'Net'), '__torch__.Net'],
    ['an extension code', '\x82\x07', 'copyreg.extension(7)'],
  ])('warns of %s', async (_, opcodes, name) => {
    expect(messageOf(await open(checkpoint(opcodes)), 'unsafe-global')).toContain(`ones: ${name}.`);
  });

  const config = { config: { w: { path_name: 'weight_9', use_pickle: true } } };
  test.each([
    ['traced.pt', { 'traced/code/a.py.debug_pkl': pickle(print) }],
    ['exported.pt2', { 'exported/data/sample_inputs/model.pt': checkpoint(print) }],
    [
      'exported.pt2',
      {
        'exported/data/constants/model_constants_config.json': JSON.stringify(config),
        'exported/data/constants/weight_9': checkpoint(print),
      },
    ],
  ])('examines every pickle of %s (%#)', async (name, added) => {
    expect(messageOf(await Document.open(fixture(name)), 'unsafe-global')).toBeUndefined();
    const document = await open(stored({ ...entriesOf(name), ...added }));
    expect(messageOf(document, 'unsafe-global')).toContain('builtins.print');
  });

  test('says which pickles it could not examine', async () => {
    const broken = await open(checkpoint('N', { 'm/more.pkl': pickle(`${print}\xff`) }));
    expect(messageOf(broken, 'unexamined-pickle')).toMatch(/m\/more\.pkl.*no opcode/);
    expect(messageOf(broken, 'unsafe-global')).toContain('builtins.print');
    const twice = await open(checkpoint(print, { 'm/./data.pkl': pickle('N') }));
    expect(messageOf(twice, 'unexamined-pickle')).toContain('two entries named “m/data.pkl”');
  });

  test.each([
    ['traced.pt', 'TorchScript code'],
    ['exported.pt2', 'formulas of its sizes'],
  ])('gives no all-clear for the code in %s', async (name, part) => {
    const { api } = await Document.open(fixture(name));
    expect(
      finish(api.reports.checks('text', { assumptions: NO_ASSUMPTIONS }, false)).text,
    ).toContain(part);
  });

  test.each([
    ['alone', pickle(print)],
    ['in the oldest protocol', Buffer.from(`${print}.`)],
    ['after another', Buffer.concat([pickle('}'), pickle(print)])],
    ['before a checkpoint', Buffer.concat([pickle(print), fs.readFileSync(fixture('legacy.pt'))])],
  ])('a plain pickle %s is refused with what it would call', async (_, bytes) => {
    await expect(open(bytes)).rejects.toThrow(/Python pickle.*could still call builtins\.print/);
  });

  test('a pickle that breaks off after a call is refused with its name', async () => {
    await expect(open(checkpoint(`${print}\xff`))).rejects.toThrow(
      /damaged.*could still call builtins\.print/,
    );
  });
});
