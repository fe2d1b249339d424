import { InputError } from '../../../io/input-error';
import { decodeMessage } from '../../../io/protobuf/decode';
import { ModelBuilder } from '../../../model/builder';
import type { Model } from '../../../model/model';
import { binding, propertyGroup } from '../../../model/properties';
import type { ModelInput } from '../../format';
import { Annotator } from '../annotations';
import { attachWeights } from '../weights';
import { AttributeReader } from './attributes';
import { BlockReader } from './blocks';
import { programSchema, type ProgramDesc } from './messages';

/** Reads a ProgramDesc, the form of Paddle 1 and 2. */
export function readProgram(input: ModelInput): Model {
  const decoded = decodeMessage<ProgramDesc>(input, programSchema(), 'paddle.ProgramDesc');
  const { message: program, notes, warnings } = decoded;
  if (!program.blocks?.length) throw new InputError('its program has no block');

  const builder = new ModelBuilder();
  for (const warning of warnings) builder.warn(warning);
  const annotator = new Annotator();
  const blocks = new BlockReader(
    builder,
    program.blocks,
    notes,
    new AttributeReader(notes, annotator),
  );
  const main = blocks.readAll();
  annotator.numberFirstSiblings();
  attachWeights(builder, blocks.weights, input);

  const release = releaseOf(program);
  const versions = program.opVersionMap?.pair ?? [];
  const used = new Set(builder.operations.map(({ operator }) => operator.name));
  return builder.finish({
    format: 'paddle',
    formatLabel: release ? `Paddle · ${release}` : 'Paddle',
    mainGraph: main.id,
    properties: [
      ...propertyGroup('Model', [
        ['Program', 'ProgramDesc'],
        ['Paddle version', release],
      ]),
      ...binding(
        propertyGroup(
          'Operator versions',
          versions
            .filter(({ opName }) => used.has(opName ?? ''))
            .map(({ opName, opVersion }) => [opName ?? '', opVersion?.version]),
        ),
      ),
    ],
  });
}

/** Many files of all ages say 0. */
function releaseOf({ version }: ProgramDesc): string | undefined {
  const code = version?.version?.toNumber() ?? 0;
  if (code < 1e6) return undefined;
  return [Math.floor(code / 1e6), Math.floor(code / 1e3) % 1e3, code % 1e3].join('.');
}
