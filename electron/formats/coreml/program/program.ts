import type { ElementRef } from '../../../contract/element';
import { InputError } from '../../../io/input-error';
import type { Graph } from '../../../model/model';
import { binding, propertyGroup } from '../../../model/properties';
import type { Context, Site } from '../context';
import { describeFeature, interfaceOf, type Interface } from '../features';
import type { FunctionProto, ModelProto, ProgramProto } from '../messages';
import { FUNCTION_BODY, stepOf, type Component } from '../paths/path';
import type { PathNode } from '../paths/path-node';
import { programProperties } from '../properties';
import { BlockReader } from './blocks';
import { attributeFacts } from './values';

/** Returns the block of the default function. */
export function readProgram(
  context: Context,
  model: ModelProto,
  program: ProgramProto,
  site: Site,
): Graph {
  const { builder, paths } = context;
  const { onlyFunction } = site;
  const preferred = model.description?.defaultFunctionName || 'main';
  const functions = (program.functions ?? [])
    .map(({ key, value }) => ({ name: key ?? '', proto: value ?? {} }))
    .filter(({ name }) => onlyFunction === undefined || name === onlyFunction)
    .sort(
      (a, b) =>
        Number(b.name === preferred) - Number(a.name === preferred) || (a.name < b.name ? -1 : 1),
    );
  if (functions.length === 0) {
    throw new InputError(
      `its ML Program has no function${onlyFunction ? ` “${onlyFunction}”` : ''}`,
    );
  }

  const component: Component = { type: 'program' };
  const element = builder.addContainer({
    name: stepOf(component),
    parent: site.parent,
    properties: programProperties(program),
  });
  const place = paths.add(site.place, component, element);
  const graphs = functions.map(({ name, proto }, i) => {
    const hasOwnFeatures = i === 0 || Boolean(model.description?.functions?.length);
    const features = hasOwnFeatures ? interfaceOf(model, name) : {};
    return readFunction(context, place, name, proto, features);
  });
  return graphs[0];
}

function readFunction(
  context: Context,
  program: PathNode,
  name: string,
  proto: FunctionProto,
  features: Interface,
): Graph {
  const { builder, paths } = context;
  const { opset, inputs, attributes } = proto;
  const blocks = proto.blockSpecializations ?? [];
  const body = blocks.find(({ key }) => key === opset) ?? blocks.at(0);
  const parent: ElementRef = builder.addContainer({
    name,
    tag: 'function',
    parent: program.element,
    properties: binding(
      propertyGroup('Function', [['Opset', opset], ...attributeFacts(attributes)]),
      (name) => name === 'Opset',
    ),
  });
  if (body?.key !== opset || !body) {
    builder.warn(`The function “${name}” has no block for its opset ${opset ?? ''}.`, parent);
  }

  const place = paths.add(program, { type: 'function', name }, parent);
  const reader = new BlockReader(context, {
    parent,
    place,
    index: FUNCTION_BODY,
    note: body?.key ?? undefined,
  });
  reader.graph.entryName = name;
  reader.read(body?.value ?? {}, inputs ?? []);
  for (const feature of [features.input, features.state, features.output].flatMap(
    (each) => each ?? [],
  )) {
    const value = reader.scope.own(feature.name ?? '');
    if (value) describeFeature(value, feature);
  }
  // Core ML runs only the block of the function's opset, and has no paths into the others.
  for (const { key, value } of blocks.filter((each) => each !== body)) {
    const site = { parent, place: undefined, index: FUNCTION_BODY, otherOpset: key ?? '' };
    new BlockReader(context, site).read(value ?? {}, inputs ?? []);
  }
  return reader.graph;
}
