import type { Details, DetailRow, DetailSection } from '../../../contract/document-api';
import { formatCount } from '../../../contract/wording';
import type { PropertyGroup } from '../../../model/model';

/** The inspector's heading, above the sections. */
export type Heading = Omit<Details, 'sections'>;

/** How much of a long list or text is given. */
export interface Allowance {
  readonly rows: number;
  readonly items: number;
  readonly characters: number;
}

const ABRIDGED: Allowance = { rows: 24, items: 64, characters: 600 };
/** The most that a panel of plain elements can show without stalling. */
const FULL: Allowance = { rows: 5000, items: 100_000, characters: 1_000_000 };

/** A value any longer gets a line of its own. */
const MAX_INLINE_LENGTH = 60;

/** Collects the sections of the inspector, and keeps each within its allowance. */
export class Sheet {
  readonly sections: DetailSection[] = [];

  constructor(private readonly inFull: readonly string[]) {}

  add<Item>(
    title: string,
    items: readonly Item[],
    toRow: (item: Item, allowance: Allowance, index: number) => DetailRow,
    maxRows = ABRIDGED.rows,
  ): void {
    if (items.length === 0) return;
    const isFull = this.inFull.includes(title);
    const allowance = isFull ? FULL : { ...ABRIDGED, rows: maxRows };
    const rows = items
      .slice(0, allowance.rows)
      .map((item, index) => fit(toRow(item, allowance, index), allowance));
    const omitted = items.length - rows.length;
    const isCut = omitted > 0 || rows.some(endsEarly);
    if (omitted > 0) rows.push({ label: `and ${formatCount(omitted)} more`, tone: 'muted' });
    this.sections.push({ title, rows, isAbridged: isCut && !isFull });
  }

  addRows(title: string, rows: readonly (DetailRow | false | undefined)[]): void {
    this.add(title, rows.filter(Boolean) as DetailRow[], (row) => row);
  }

  /** `folded` stands for all the items, until the section is asked for in full. */
  addFolded<Item>(
    title: string,
    folded: DetailRow | undefined,
    items: readonly Item[],
    toRow: (item: Item) => DetailRow,
  ): void {
    if (!folded || this.inFull.includes(title)) this.add(title, items, toRow);
    else this.sections.push({ title, rows: [folded], isAbridged: true });
  }

  addProperties(groups: readonly PropertyGroup[]): void {
    for (const { title, properties } of groups) {
      this.add(title, properties, ({ name, value, list }) => ({
        label: name,
        value,
        block: list?.start,
        list: list?.id,
      }));
    }
  }
}

/** A long list has a way of its own to show the rest. */
function endsEarly({ block, value, list }: DetailRow): boolean {
  return list === undefined && /(…\]?)$/.test(block ?? value ?? '');
}

function fit(row: DetailRow, { characters }: Allowance): DetailRow {
  const { value } = row;
  const isLong = value && !row.link && (value.length > MAX_INLINE_LENGTH || value.includes('\n'));
  const block = isLong ? value : row.block;
  if (block === undefined) return row;
  return {
    ...row,
    value: isLong ? undefined : value,
    block: block.length > characters ? `${block.slice(0, characters)}…` : block,
  };
}
