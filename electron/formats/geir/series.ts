import type { PlaceInSeries } from '../format';

const DUMP_NAME = /^ge_(proto|onnx)_(\d+)(?:_.*)?\.(?:txt|pbtxt)$/i;

/**
 * The compiler numbers its dumps as it goes: `ge_onnx_00008_graph_0_after_infershape.pbtxt`. One
 * count runs through a graph and the parts that it is cut into, so those are one series.
 */
export function placeInSeries(fileName: string): PlaceInSeries | undefined {
  const [, kind, number] = DUMP_NAME.exec(fileName) ?? [];
  return kind ? { series: `ge_${kind.toLowerCase()}`, position: Number(number) } : undefined;
}
