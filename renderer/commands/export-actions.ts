import type { ExportCommandId } from '$contract/commands';
import type { AppState } from '../app/app-state.svelte';
import { appearance } from '../app/appearance.svelte';
import { diffCommand } from '../changes/diff-command';
import { copyCommand, copyNames, copyPicture, copyRust, stemOf } from '../export/outputs';
import type { Session } from '../session/session.svelte';
import type { Action } from './action';

export function exportActions(
  { status, isPreview }: AppState,
  session: Session,
): Record<ExportCommandId, Action> {
  const { canBeCut, canBeConverted } = session.overview;
  const hasNames = session.hasGraph && !session.isComparison;
  const hasRust = !session.isComparison && session.selection.hasSignature === true;
  const { highlightQuery } = session.highlights;
  const compared = status.phase === 'open' &&
    !isPreview &&
    status.earlier && [status.earlier.path, status.file.path];
  return {
    'copy-marked': {
      isEnabled: highlightQuery !== undefined,
      run: () => highlightQuery && copyNames(session.document.outputs.names(highlightQuery)),
    },
    'save-marked': {
      isEnabled: highlightQuery !== undefined,
      run: () =>
        highlightQuery &&
        session.save({ what: 'listing', kind: 'csv', highlightQuery }, `${stemOf(session)}-marked`),
    },
    'cut-out': { isEnabled: canBeCut, run: () => (session.dialog = 'cut') },
    convert: { isEnabled: canBeConverted, run: () => (session.dialog = 'conversion') },
    'copy-diff-command': {
      isEnabled: Boolean(compared),
      run: () => compared && copyCommand(diffCommand(compared, session.changes.tolerance)),
    },
    'save-header': {
      isEnabled: hasNames,
      run: () => session.save({ what: 'header', kind: 'h' }, 'names'),
    },
    'copy-rust': { isEnabled: hasRust, run: () => copyRust(session, '0.14') },
    'copy-current-rust': { isEnabled: hasRust, run: () => copyRust(session, 'current') },
    'export-picture': { run: () => (session.dialog = 'picture') },
    'copy-picture': {
      run() {
        const { view, colouring } = session.stage;
        void copyPicture(session, {
          what: 'picture',
          kind: 'png',
          view,
          colouring,
          scheme: appearance.scheme,
        });
      },
    },
  };
}
