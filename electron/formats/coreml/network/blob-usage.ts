import { countBy } from '../../../model/group-by';
import type { Interface } from '../features';
import type { LayerProto, NetworkProto } from '../messages';

/** The networks that a branch or a loop holds, by their names in the file. */
export function innerNetworks({ branch, loop }: LayerProto): [string, NetworkProto][] {
  if (!branch && !loop) return [];
  const { ifBranch, elseBranch } = branch ?? {};
  const { conditionNetwork, bodyNetwork } = loop ?? {};
  return Object.entries({ ifBranch, elseBranch, conditionNetwork, bodyNetwork }).flatMap(
    ([name, network]): [string, NetworkProto][] =>
      network?.layers?.length ? [[name, network]] : [],
  );
}

/** Inner networks write outer blobs without declaring them. This works out which those are. */
export class BlobUsage {
  private readonly reads: Map<string, number>;
  private readonly written: Set<string>;

  constructor(network: NetworkProto, { output }: Interface) {
    const layers = allLayers(network);
    const outputs = (output ?? []).map(({ name }) => name ?? '');
    this.reads = countBy([...layers.flatMap(readBy), ...outputs], (blob) => blob);
    this.written = new Set(layers.flatMap(writtenBy));
  }

  isWritten(blob: string): boolean {
    return this.written.has(blob);
  }

  /** The blobs written inside a layer that matter outside it. */
  escaping(layer: LayerProto, existsOutside: (blob: string) => boolean): string[] {
    const inside = innerNetworks(layer).flatMap(([, network]) => allLayers(network));
    if (inside.length === 0) return [];
    const readInside = countBy([layer, ...inside].flatMap(readBy), (blob) => blob);
    const isReadOutside = (blob: string): boolean =>
      (this.reads.get(blob) ?? 0) > (readInside.get(blob) ?? 0);
    return [...new Set(inside.flatMap(writtenBy))].filter(
      (blob) => existsOutside(blob) || isReadOutside(blob),
    );
  }

  /** Whether both sides of a branch write a blob. */
  isAlwaysWritten({ branch }: LayerProto, blob: string): boolean {
    return [branch?.ifBranch, branch?.elseBranch].every((network) =>
      network?.layers?.some((layer) => writtenBy(layer).includes(blob)),
    );
  }
}

/** Whether a network reads a blob, or may leave it as it was in a branch or a loop of its own. */
export function needsEarlier(network: NetworkProto, blob: string): boolean {
  const own = new Set(network.layers);
  return allLayers(network).some(
    (layer) => readBy(layer).includes(blob) || (!own.has(layer) && writtenBy(layer).includes(blob)),
  );
}

function allLayers({ layers }: NetworkProto): LayerProto[] {
  return (layers ?? []).flatMap((layer) => [
    layer,
    ...innerNetworks(layer).flatMap(([, network]) => allLayers(network)),
  ]);
}

function readBy({ input, loop }: LayerProto): string[] {
  return loop?.conditionVar ? [...(input ?? []), loop.conditionVar] : (input ?? []);
}

function writtenBy({ output }: LayerProto): string[] {
  return output ?? [];
}
