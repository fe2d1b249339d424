import { counted, formatCount } from '../../../contract/wording';
import { InputError } from '../../../io/input-error';
import { checkLimit } from '../../../io/limits';
import { decimalMarkOf } from '../../../io/written-number';
import { subJob, type Job } from '../../../model/job';
import { NONE, type OperationId } from '../../../model/model';
import type { Locator } from '../locator';
import { DeviceColumn, LabelColumn, overlayOf, type Column, type Overlay } from '../result';
import { widthOf, type Grid } from './grid';
import { layoutOf, type Layout } from './layout';
import { amountsOf, cellsOf, strayCells, type Cells } from './values';

const DEVICE_HEADING = /^(device|(execution )?provider|backend|compute unit)$/i;
const IDENTITY_HEADING = /^(name|path|components|#|no\.?|index|idx|id)$/i;

export function* readTable(grid: Grid, fileName: string, locator: Locator): Job<Overlay> {
  const layout = layoutOf(grid, locator);
  const { lines, nameless } = layout;
  const locations = yield* subJob(locator.locateAll(lines.map(({ name }) => name)), 0, 0.5);
  const targets = locations.map(({ ids, error }): readonly OperationId[] => (error ? [NONE] : ids));

  const all = valueColumns(layout);
  if (all.length === 0)
    throw new InputError(`${fileName} has no row with both a name and a number or label`);
  const tableMark = decimalMarkOf(
    all.flatMap(({ numbers = [] }) => numbers.filter((each) => each !== undefined)),
  );
  const columns: Column[] = [];
  let firstAmounts: readonly (number | undefined)[] = [];
  for (const cells of all) {
    yield (1 + columns.length / all.length) / 2;
    if (!cells.numbers) {
      columns.push(labelsOf(cells, targets));
      continue;
    }
    const { column, amounts } = amountsOf(cells, lines, { grid, tableMark, fileName });
    for (const [i, amount] of amounts.entries()) {
      // A weight that several operations read is summed once, at the first.
      const ids = column.style.combine === 'sum' ? targets[i].slice(0, 1) : targets[i];
      if (amount !== undefined) for (const id of ids) column.add(id, amount);
    }
    if (columns.push(column) === 1) firstAmounts = amounts;
  }

  const unmatched = locations.flatMap(({ error }, i) =>
    error ? { name: lines[i].name, detail: error, amount: firstAmounts[i] ?? null } : [],
  );
  const matched = lines.length - unmatched.length;
  const isPoorMatch = matched < lines.length / 2;
  const strays = all.flatMap(strayCells);
  const sentences = [
    `${formatCount(matched)} of ${counted(lines.length, 'row')} matched.`,
    isPoorMatch && 'The table may be about another model.',
    nameless > 0 && `Left out: ${counted(nameless, 'row')} without a name.`,
    strays.length > 0 &&
      `Left out: ${counted(strays.length, 'cell')} without a number, such as “${strays[0]}”.`,
  ];
  const devices = columns.find((each) => each instanceof DeviceColumn);
  const reading = { columns, devices, unmatched, sentences, isPoorMatch };
  return overlayOf(locator.model, { kind: 'table', ...reading });
}

/** Numbers first. Empty columns, and those that only number or name the rows, are left out. */
function valueColumns({ headings, nameColumn, lines }: Layout): Cells[] {
  const width = widthOf(lines.map(({ cells }) => cells));
  const positions = Array.from({ length: width }, (_, position) => position).filter((position) => {
    const heading = headings[position] ?? '';
    const isIndex =
      position < nameColumn &&
      heading === '' &&
      lines.every(({ cells }) => /^\d+$/.test(String(cells[position])));
    const isEmpty = lines.every(({ cells }) => (cells[position] ?? '') === '');
    return position !== nameColumn && !isEmpty && !isIndex && !IDENTITY_HEADING.test(heading);
  });

  checkLimit('overlayColumns', positions.length);

  const titles = new Set<string>();
  const columns = positions.map((position) => {
    const heading =
      headings[position] || (positions.length > 1 ? `Column ${position + 1}` : 'Value');
    const title = titles.has(heading) ? `${heading} (column ${position + 1})` : heading;
    titles.add(title);
    return cellsOf(
      title,
      lines.map(({ cells }) => cells[position]),
    );
  });
  return columns.sort((a, b) => Number(!a.numbers) - Number(!b.numbers));
}

function labelsOf(
  { title, texts }: Cells,
  targets: readonly (readonly OperationId[])[],
): LabelColumn {
  const column = DEVICE_HEADING.test(title)
    ? new DeviceColumn({ title })
    : new LabelColumn({ title });
  texts.forEach((text, i) => targets[i].forEach((id) => column.add(id, text.normalize())));
  return column;
}
