import { expect, test } from 'vitest';
import { checkStructure } from '../../../electron/analysis/checks/checks';
import { Document } from '../../../electron/document/document';
import { finish } from '../../../electron/model/job';
import { inferTypes } from '../../../electron/semantics/shapes/infer';
import { fixture } from '../../support/keras';
import { input, layer, openConfig, sequential } from '../../support/keras-config';

function findingsOf({ model }) {
  const findings = finish(
    checkStructure(model, finish(inferTypes(model, { inputs: {}, symbols: {} }))),
  );
  return findings.map(({ rule, severity, message }) => `${severity} ${rule}: ${message}`);
}

test.each(['layers.keras', 'attention_keras2.keras', 'sequential_keras2_0.h5', 'small.weights.h5'])(
  '%s has no findings',
  async (name) => expect(findingsOf(await Document.open(fixture(name)))).toEqual([]),
);

test.each(['nested.keras', 'nested.h5', 'siamese_keras2.h5'])(
  'the Lambda in %s is reported',
  async (name) => {
    expect(findingsOf(await Document.open(fixture(name)))).toEqual([
      expect.stringMatching(
        /^warning embedded-code: A Lambda layer holds Python bytecode.*\(“\w+”\)/,
      ),
    ]);
  },
);

const named = (module: string, name: string) => ({ module, class_name: 'function', config: name });
const BYTECODE = { class_name: '__lambda__', config: { value: ['4wEA', null, null] } };

test.each([
  [
    layer('Lambda', 'y', { function: named('os', 'system') }),
    'calls the Python function “os.system”',
  ],
  [layer('TimeDistributed', 'y', { layer: layer('Lambda', 'z') }), 'embedded-code: A Lambda'],
  [layer('Dense', 'y', { activation: BYTECODE }), 'embedded-code: A setting holds Python bytecode'],
  [layer('TorchModuleWrapper', 'y'), 'embedded-code: A TorchModuleWrapper holds a pickle'],
  [layer('TFOpLambda', 'y', { function: 'io.write_file' }), 'calls “tf.io.write_file”'],
  [{ ...layer('get_file', 'y'), module: 'keras.utils' }, 'would call “keras.utils.get_file”'],
  [
    { ...layer('Popen', 'y'), module: 'subprocess' },
    'warning embedded-code: Keras would call “subprocess.Popen”',
  ],
  [
    { ...layer('Mine', 'y'), module: 'nets' },
    'info custom-object: Loading the model needs the Python code of “nets.Mine”',
  ],
  [
    layer('Dense', 'y', { activation: named('builtins', 'mine') }),
    'custom-object: Loading the model needs the Python code of “mine”',
  ],
])('the code in case %# is reported at its layer', async (last, message) => {
  const findings = findingsOf(await openConfig(sequential(input('x', 1, 2), last)));
  expect(findings).toEqual([expect.stringContaining(message)]);
  expect(findings[0]).toContain('(“y”)');
});
