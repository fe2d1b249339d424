import { InputError } from '../../../io/input-error';
import { asArray, asObject, isObject } from '../../../io/json';
import { ModelBuilder } from '../../../model/builder';
import type { Model } from '../../../model/model';
import { propertyGroup } from '../../../model/properties';
import type { ModelInput } from '../../format';
import { Annotator } from '../annotations';
import { attachWeights } from '../weights';
import { BlockReader } from './blocks';
import { exactInteger, parseExactly } from './parse';

/** Reads a PIR program, the JSON form of Paddle 3. */
export function readPir(input: ModelInput): Model {
  const root = asObject(parseExactly(input.file));
  const [region] = asArray(asObject(root.program).regions);
  const [block] = asArray(asObject(region).blocks);
  if (!isObject(block)) throw new InputError('its program has no block');

  const builder = new ModelBuilder();
  const main = builder.addGraph({ name: 'main' });
  const annotator = new Annotator();
  const blocks = new BlockReader(builder, annotator);
  blocks.read(block, main);
  annotator.numberFirstSiblings();
  attachWeights(builder, blocks.weights, input);

  return builder.finish({
    format: 'paddle',
    dialect: 'pir',
    formatLabel: 'Paddle · PIR',
    mainGraph: main.id,
    outputs: blocks.outputs,
    properties: propertyGroup('Model', [
      ['Program', 'PIR'],
      ['PIR version', exactInteger(asObject(root.base_code).version)],
    ]),
  });
}
