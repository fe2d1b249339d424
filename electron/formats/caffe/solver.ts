// A solver holds a net or names the file of one, and opens as that net.
import path from 'node:path';
import { InputError } from '../../io/input-error';
import { decodeMessage } from '../../io/protobuf/read';
import type { Attribute } from '../../model/attribute';
import type { ModelInput } from '../format';
import { fieldsOf } from './fields';
import type { Net } from './layers';
import { SCHEMA, type NetMessage, type SolverMessage } from './messages';
import { recognise } from './recognise';

const SOLVER = 'caffe.SolverParameter';

export function readSolver(input: ModelInput): { net: Net; settings: Attribute[] } {
  const { folder } = input;
  const solver = decodeMessage<SolverMessage>(input, SCHEMA, SOLVER);
  const { message, notes } = solver;
  const settings = fieldsOf(
    message,
    SCHEMA.type(SOLVER),
    notes,
    ({ name }) => !/netParam$/i.test(name),
  );
  const embedded = message.netParam ?? message.trainNetParam;
  if (embedded) return { net: { ...solver, message: embedded }, settings };

  // The path starts where training was run, which is seldom the solver's folder.
  const named = message.net || message.trainNet || '';
  const place = [named, path.win32.basename(named)].find((each) => each && folder.has(each));
  const text = place === undefined ? undefined : folder.open(place);
  if (!text || recognise(text) !== 'text') {
    throw new InputError(`it is a Caffe solver, and its net “${named}” is not beside it`);
  }
  try {
    return {
      net: decodeMessage<NetMessage>({ file: text }, SCHEMA, 'caffe.NetParameter'),
      settings,
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`its net “${place}” cannot be read, as ${error.message}`);
  }
}
