import path from 'node:path';
import { InputError } from '../../io/input-error';
import { decodeMessage } from '../../io/protobuf/decode';
import type { Attribute } from '../../model/attribute';
import { ModelBuilder } from '../../model/builder';
import type { Model, PropertyGroup, Value } from '../../model/model';
import { binding, propertyGroup } from '../../model/properties';
import type { ModelInput } from '../format';
import { parameterRulesOf, runRules } from './cost-rules';
import { fieldsOf } from './fields';
import { recognise } from './format';
import { layersOf, type Layer, type Net } from './layers';
import { SCHEMA, type NetMessage, type SolverMessage } from './messages';
import { NetReader, asProperties } from './net';
import { pair, type Pairing } from './pairing';

const NET = 'caffe.NetParameter';
const NET_SETTINGS = ['forceBackward', 'state', 'debugInfo', 'forkField'];

export function readCaffe(input: ModelInput): Model {
  const form = recognise(input.file);
  const solver = form === 'solver' ? readSolver(input) : undefined;
  const net = solver?.net ?? decodeMessage<NetMessage>(input, SCHEMA, NET);
  const layers = layersOf(net);
  const pairing: Pairing = form === 'text' ? pair(input, layers) : { warnings: [] };

  const builder = new ModelBuilder();
  for (const warning of [...net.warnings, ...pairing.warnings]) builder.warn(warning);
  const graph = builder.addGraph({ name: net.message.name || 'net' });
  const reader = new NetReader(builder, graph, net, pairing.partner);
  const outputs = reader.read(layers);

  return builder.finish({
    format: 'caffe',
    formatLabel: labelOf(layers),
    mainGraph: graph.id,
    isCalledByName: true,
    outputs: lastOfEachName(outputs),
    properties: [
      ...netProperties(net, pairing),
      ...binding(asProperties('Solver', solver?.settings ?? [])),
    ],
    // A binary file is of a net that has run, and hides what a fork added to its layers.
    typeRules: { hasRun: form === 'binary' },
    parameterRules: parameterRulesOf(form === 'binary' ? new Map() : reader.weightless),
    runRules,
  });
}

function labelOf(layers: readonly Layer[]): string {
  const old = layers.find(({ generation }) => generation !== 'current');
  return old ? `Caffe · ${old.generation} layers` : 'Caffe';
}

function netProperties({ message, notes }: Net, { outcome }: Pairing): PropertyGroup[] {
  const settings = fieldsOf(message, SCHEMA.type(NET), notes, ({ name }) =>
    NET_SETTINGS.includes(name),
  );
  return [
    ...propertyGroup('Net', [
      ['Name', message.name],
      ['Weights', outcome],
    ]),
    ...binding(asProperties('Settings', settings)),
  ];
}

/** An output that each phase writes for itself is one output to a caller. */
function lastOfEachName(values: readonly Value[]): Value[] {
  const last = new Map(values.map((value) => [value.name, value]));
  return values.filter((value) => last.get(value.name) === value);
}

// A solver holds a net or names the file of one, and opens as that net.

const SOLVER = 'caffe.SolverParameter';

function readSolver(input: ModelInput): { net: Net; settings: Attribute[] } {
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
    return { net: decodeMessage<NetMessage>({ file: text }, SCHEMA, NET), settings };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`its net “${place}” cannot be read, as ${error.message}`);
  }
}
