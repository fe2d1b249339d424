import { BLOCK_KIND_NAMES, type BlockKind } from '../../contract/block-kind';
import { flattenEdge, type Point } from '../../contract/picture/curve';
import { FRAME } from '../../contract/picture/metrics';
import { Fold, boundsOf, kindOf, type Picture } from '../../contract/picture/picture';

export interface GeometryBox {
  readonly id: number;
  readonly parent: number | null;
  readonly kind: 'operation' | 'group' | 'input' | 'output' | 'stub';
  readonly label: string;
  /** The file's own name, where the label says what the box is. */
  readonly name: string | null;
  readonly block: BlockKind | null;
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  readonly operations: number;
  readonly repeat: number;
}

export interface GeometryEdge {
  readonly from: number;
  readonly to: number;
  readonly kind: 'data' | 'control';
  readonly label: string;
  readonly points: Point[];
}

export interface Geometry {
  readonly width: number;
  readonly height: number;
  readonly boxes: GeometryBox[];
  readonly edges: GeometryEdge[];
  readonly tucked: number;
}

/**
 * A picture as plain data. An operation that is open appears twice: as the group that is its
 * frame, and in that group as the title bar at which its own inputs end.
 */
export function toGeometry(picture: Picture): Geometry {
  const { edges, strings, hidden } = picture;
  const boxes = Array.from({ length: picture.boxes.count }, (_, box) => describeBox(picture, box));
  const titleBars = new Map<number, number>();
  for (const frame of [...boxes]) {
    if (frame.kind !== 'group' || kindOf(picture, frame.id) !== 'operation') continue;
    const id = boxes.length;
    titleBars.set(frame.id, id);
    boxes.push({ ...frame, id, parent: frame.id, kind: 'operation', height: FRAME.headerHeight });
  }
  return {
    width: round(picture.width),
    height: round(picture.height),
    boxes,
    edges: Array.from({ length: edges.count }, (_, edge) => ({
      from: edges.from[edge],
      to: titleBars.get(edges.to[edge]) ?? edges.to[edge],
      kind: edges.isControl[edge] ? 'control' : 'data',
      label: strings[edges.label[edge]],
      points: flattenEdge(edges, edge).map(([x, y]): Point => [round(x), round(y)]),
    })),
    tucked: hidden.constants + hidden.shapeArithmetic + hidden.quantization + hidden.terminals,
  };
}

function describeBox(picture: Picture, id: number): GeometryBox {
  const { boxes, strings } = picture;
  const { x, y, width, height } = boundsOf(picture, id);
  const kind = boxes.fold[id] === Fold.open ? 'group' : kindOf(picture, id);
  return {
    id,
    parent: boxes.parent[id] < 0 ? null : boxes.parent[id],
    kind: kind === 'weight' ? 'input' : kind,
    label: strings[boxes.title[id]],
    name: strings[boxes.name[id]] || null,
    block: BLOCK_KIND_NAMES[boxes.block[id]] ?? null,
    x: round(x),
    y: round(y),
    width: round(width),
    height: round(height),
    operations: boxes.operations[id],
    repeat: boxes.repeat[id],
  };
}

function round(value: number): number {
  return Math.round(value * 10) / 10;
}
