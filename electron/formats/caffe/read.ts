import { decodeMessage } from '../../io/protobuf/read';
import { ModelBuilder } from '../../model/builder';
import type { Model, PropertyGroup, Value } from '../../model/model';
import { binding, propertyGroup } from '../../model/properties';
import type { ModelInput } from '../format';
import { parameterRulesOf, runRules } from './cost-rules';
import { fieldsOf } from './fields';
import { layersOf, type Layer, type Net } from './layers';
import { countMacs } from './macs';
import { SCHEMA, type NetMessage } from './messages';
import { NetReader, asProperties } from './net';
import { pair, type Pairing } from './pairing';
import { recognise } from './recognise';
import { typeInference } from './shapes/infer';
import { readSolver } from './solver';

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
    inferTypes: typeInference(reader.forkSettings, form === 'binary'),
    countMacs,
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
