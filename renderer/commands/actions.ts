import type { WindowCommandId } from '$contract/commands';
import { THE_MODEL } from '$contract/element';
import type { AppState } from '../app/app-state.svelte';
import type { AnalysisTab, Session } from '../session/session.svelte';
import type { Action } from './action';
import { exportActions } from './export-actions';
import { graphActions } from './graph-actions';
import { selectionActions } from './selection-actions';

type ModelCommandId = Exclude<WindowCommandId, 'command-palette'>;

type SwitchSetting = 'showsSidebar' | 'showsInspector' | 'showsMinimap' | 'listsFileOrder';

const ZOOM_STEP = 1.4;

/** The action of each command on an open model, and whether it is enabled. */
export function actionsOf(app: AppState, session: Session): Record<ModelCommandId, Action> {
  const { stage, history, changes } = session;
  const hasChanges = (changes.report?.changes ?? 0) > 0;
  const hasFunctions = session.overview.functions.length > 1;
  const { camera } = stage;

  const settingSwitch = (key: SwitchSetting): Action => ({
    isOn: app.settings[key],
    run: () => app.changeSettings({ [key]: !app.settings[key] }),
  });

  const tabSwitch = (tab: AnalysisTab): Action => ({
    isEnabled: session.analysisTabs.includes(tab),
    isOn: session.analysisTab === tab,
    run: () => (session.analysisTab = session.analysisTab === tab ? undefined : tab),
  });

  return {
    ...graphActions(session),
    ...selectionActions(session),
    ...exportActions(session),
    find: {},
    'go-to-path': { run: () => app.changeSettings({ showsSidebar: true }) },
    back: { isEnabled: history.canGo('back'), run: () => history.go('back') },
    forward: { isEnabled: history.canGo('forward'), run: () => history.go('forward') },
    'next-change': { isEnabled: hasChanges, run: () => changes.step(1) },
    'previous-change': { isEnabled: hasChanges, run: () => changes.step(-1) },
    'next-function': { isEnabled: hasFunctions },
    'previous-function': { isEnabled: hasFunctions },
    'go-to-start': { run: () => stage.frameStart() },
    'select-model': {
      run() {
        app.changeSettings({ showsInspector: true });
        void session.goTo(THE_MODEL);
      },
    },
    'zoom-in': { run: () => camera.zoomBy(ZOOM_STEP) },
    'zoom-out': { run: () => camera.zoomBy(1 / ZOOM_STEP) },
    'actual-size': { run: () => camera.zoomTo(1) },
    fit: { run: () => stage.frameAll() },
    'show-sidebar': settingSwitch('showsSidebar'),
    'show-inspector': settingSwitch('showsInspector'),
    'show-minimap': settingSwitch('showsMinimap'),
    'file-order': { ...settingSwitch('listsFileOrder'), isEnabled: stage.view.showsGroups },
    'expand-rows': { isEnabled: app.settings.showsSidebar },
    'collapse-rows': { isEnabled: app.settings.showsSidebar },
    'show-weights': tabSwitch('Weights'),
    'show-shapes': tabSwitch('Shapes'),
    'show-cost': tabSwitch('Cost'),
    'show-checks': tabSwitch('Checks'),
  };
}
