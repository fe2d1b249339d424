import type { ExportCommandId } from '$contract/commands';
import { appearance } from '../app/appearance.svelte';
import { copyPicture } from '../export/outputs';
import type { Session } from '../session/session.svelte';
import type { Action } from './action';

export function exportActions(session: Session): Record<ExportCommandId, Action> {
  return {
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
