import { EDGE } from '../../contract/picture/metrics';
import { xOf, type Level, type LayoutRow } from './level';

const GAP = { betweenBoxes: 30, besideFrame: 12, minForCurve: 20 };
/** An edge that goes far sideways gets more height, up to a limit, so that it does not lie flat. */
const SLOPE = { rise: 0.14, max: 110 };
/** Boxes are centred in their row, but a box beside a tall frame stays near the top. */
const CENTRING_BAND = { upright: 90, sideways: 300 };

/** Gives each row and node its y. Returns the level's height. */
export function placeRows({ rows }: Level, isSideways: boolean): number {
  const band = isSideways ? CENTRING_BAND.sideways : CENTRING_BAND.upright;
  let y = 0;
  rows.forEach((row, rank) => {
    const height = row.nodes.reduce((tallest, node) => Math.max(tallest, node.height), 0);
    let labelsEnd = 0;
    for (const node of row.nodes) {
      node.y = y + Math.max(0, Math.min(height, band) - node.height) / 2;
      labelsEnd = Math.max(labelsEnd, node.y + node.height + node.drop);
    }
    row.top = isBorder(row) ? y : y - EDGE.arrowLength;
    row.bottom = Math.max(y + height, labelsEnd);
    y = rank + 1 < rows.length ? nextRowStart(row, y + height, rows[rank + 1]) : row.bottom;
  });
  return y;
}

/** A row of entries or exits, which lies on the frame around the level. */
function isBorder({ nodes }: LayoutRow): boolean {
  return nodes[0]?.role === 'entry' || nodes[0]?.role === 'exit';
}

function nextRowStart(row: LayoutRow, boxesEnd: number, next: LayoutRow): number {
  let widest = 0;
  for (const node of row.nodes) {
    for (const { upper, lower } of node.below) {
      widest = Math.max(widest, Math.abs(xOf(upper) - xOf(lower)));
    }
  }
  const curve = widest < 1 ? 0 : Math.min(GAP.minForCurve + widest * SLOPE.rise, SLOPE.max);
  const min = isBorder(row) || isBorder(next) ? GAP.besideFrame : GAP.betweenBoxes;
  return Math.round(Math.max(boxesEnd + min, row.bottom + curve + EDGE.arrowLength));
}
