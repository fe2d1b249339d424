import { hierarchy, treemap, treemapSquarify, type HierarchyRectangularNode } from 'd3';
import type { ByteShare } from '$contract/weights-api';

export interface Tile {
  readonly share: ByteShare;
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  /** The tile has a title, and its parts are drawn beneath that. */
  readonly isFrame: boolean;
  /** The depth from 0. The position of the tile's outermost part, also from 0, gives its colour. */
  readonly depth: number;
  readonly family: number;
}

type Node = HierarchyRectangularNode<ByteShare>;

const TITLE_HEIGHT = 18;
const MIN_FRAME = { width: 70, height: 56 };

/** Tiles for the parts of a share, each frame before what is in it. */
export function tilesOf(top: ByteShare, width: number, height: number): Tile[] {
  const isFrame = ({ children, x0, x1, y0, y1 }: Node): boolean =>
    children !== undefined && x1 - x0 >= MIN_FRAME.width && y1 - y0 >= MIN_FRAME.height;
  const root = treemap<ByteShare>()
    .tile(treemapSquarify.ratio(1))
    .size([width, height])
    .paddingInner(2)
    .paddingOuter(({ depth }) => (depth > 0 ? 3 : 0))
    .paddingTop(({ depth }) => (depth > 0 ? TITLE_HEIGHT : 0))
    .round(true)(
    hierarchy(top, ({ parts }) => parts).sum(({ parts, bytes }) => (parts.length > 0 ? 0 : bytes)),
  );

  function tilesIn(node: Node, family: number): Tile[] {
    const { data: share, x0: x, y0: y, x1, y1, depth, children = [] } = node;
    if (x1 - x < 1 || y1 - y < 1) return [];
    const tile = { share, x, y, width: x1 - x, height: y1 - y, depth: depth - 1, family };
    if (!isFrame(node)) return [{ ...tile, isFrame: false }];
    return [{ ...tile, isFrame: true }, ...children.flatMap((child) => tilesIn(child, family))];
  }
  return (root.children ?? []).flatMap(tilesIn);
}
