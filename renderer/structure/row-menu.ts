import type { CommandSections } from '$contract/commands';
import type { Selection } from '$contract/document-api';

/** The context menu of the selection's row. */
export function rowMenuOf(
  { name, path, spellings }: Selection,
  hasRowsBelow: boolean,
): CommandSections {
  return [
    [
      'copy-path',
      ...spellings
        .filter(({ text }) => text !== path)
        .map(({ label, text }) => ({ label: `Copy as ${label}`, text })),
      ...(name ? [{ label: 'Copy Name', text: name }] : []),
    ],
    hasRowsBelow ? ['expand-rows', 'collapse-rows'] : [],
    ['trace-upstream', 'trace-downstream', 'find-like', 'clear-marks'],
    ['focus-group', 'leave-focus', 'cut-out'],
  ];
}
