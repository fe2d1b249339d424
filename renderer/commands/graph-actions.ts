import type { GraphCommandId } from '$contract/commands';
import { Fold } from '$contract/picture/picture';
import * as views from '$contract/picture/view';
import type { Session } from '../session/session.svelte';
import type { Action } from './action';

/** The commands that change what the picture shows. */
export function graphActions(session: Session): Record<GraphCommandId, Action> {
  const { stage } = session;
  const view = stage.wantedView;
  const { picture } = stage.scene;
  const isSideways = view.direction === 'right';

  const noiseSwitch = (noise: views.NoiseSwitch): Action => ({
    isOn: view[noise],
    run: () => session.changeView(views.withNoise(view, noise, !view[noise])),
  });

  return {
    'expand-all': { run: () => session.changeView(views.withAllFolds(view, true)) },
    'collapse-all': { run: () => session.changeView(views.withAllFolds(view, false)) },
    'expand-level': {
      isEnabled: picture.boxes.fold.includes(Fold.closed),
      run: () => session.changeView(views.withLevelMore(view, picture)),
    },
    'collapse-level': {
      isEnabled: picture.boxes.fold.includes(Fold.open),
      run: () => session.changeView(views.withLevelLess(view, picture)),
    },
    'first-picture': {
      async run() {
        const first = await session.document.diagram.firstView();
        await stage.show(views.withDirection(first, view.direction), 'start');
      },
    },
    'show-groups': {
      isOn: view.showsGroups,
      run: () => session.changeView(views.withGroups(view, !view.showsGroups)),
    },
    'left-to-right': {
      isOn: isSideways,
      run() {
        const turned = views.withDirection(view, isSideways ? 'down' : 'right');
        return stage.show(turned, stage.anchorAmong(session.footprint.boxes) ?? 'start');
      },
    },
    'show-constants': noiseSwitch('showsConstants'),
    'show-shape-arithmetic': noiseSwitch('showsShapeArithmetic'),
    'show-quantization': noiseSwitch('showsQuantization'),
  };
}
