import { titleOfKind } from '../../contract/block-kind';
import type { Report, ReportFormat } from '../../contract/reports-api';
import { formatCount } from '../../contract/wording';
import { formatList, toJson } from '../../export/text';
import { allBlocksIn } from '../../hierarchy/block-list';
import { sizeOf } from '../../hierarchy/group';
import { checkLimit } from '../../io/limits';
import type { Typing } from '../../model/typing';
import type { Paths } from '../paths';

export function blocksReport(paths: Paths, typing: Typing, format: ReportFormat): Report {
  const { hierarchy } = paths;
  const grouping = hierarchy.groupingOf(hierarchy.model.mainGraph);
  const blocks = allBlocksIn(grouping);
  checkLimit('listedRows', blocks.length);
  const rows = blocks.map(({ item, kind, depth }) => {
    const { title, detail, heads } = grouping.blocks.of(item, typing) ?? {};
    return {
      kind,
      label: title ?? titleOfKind(kind),
      detail: detail || null,
      path: paths.textOf(grouping.elementOf(item)),
      operations: sizeOf(item),
      depth,
      ...(kind === 'attention' && { heads: null, kvHeads: null, headSize: null, ...heads }),
    };
  });
  if (format === 'json') return { text: toJson(rows) };
  const text = formatList(['Block', '', 'Operations', 'Path'], rows, (row) => [
    '  '.repeat(row.depth) + row.label,
    row.detail ?? '',
    formatCount(row.operations),
    row.path,
  ]);
  return {
    text,
    messages: rows.length === 0 ? ['No standard block was found in the main graph.'] : [],
  };
}
