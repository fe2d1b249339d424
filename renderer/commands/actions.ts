import { tick } from 'svelte';
import type { WindowCommandId } from '$contract/commands';
import { THE_MODEL } from '$contract/element';
import type { RunFinding } from '$contract/run-api';
import { NEURAL_ENGINE } from '$contract/targets';
import type { AppState } from '../app/app-state.svelte';
import type { SidePanelName } from '../app/side-panels.svelte';
import { focusNextPanel, focusPanel } from '../controls/focus';
import { editActions } from '../edit/edit-actions';
import type { AnalysisTab, Session } from '../session/session.svelte';
import type { Action } from './action';
import { exportActions } from './export-actions';
import { graphActions } from './graph-actions';
import { selectionActions } from './selection-actions';

type ModelCommandId = Exclude<WindowCommandId, 'command-palette' | 'show-keys'>;

type SwitchSetting = 'showsMinimap' | 'listsFileOrder';

const ZOOM_STEP = 1.4;

/** The action of each command on an open model, and whether it is enabled. */
export function actionsOf(app: AppState, session: Session): Record<ModelCommandId, Action> {
  const { stage, history, changes, analyses, running } = session;
  const { panels } = app;
  const hasChanges = (changes.report?.changes ?? 0) > 0;
  const hasFunctions = session.overview.functions.length > 1;
  const { camera } = stage;

  const settingSwitch = (key: SwitchSetting): Action => ({
    isOn: app.settings[key],
    run: () => app.changeSettings({ [key]: !app.settings[key] }),
  });

  const panelSwitch = (panel: SidePanelName): Action => ({
    isOn: panels.isOpen(panel),
    run: () => panels.setOpen(panel, !panels.isOpen(panel)),
  });

  const tabSwitch = (tab: AnalysisTab): Action => ({
    isEnabled: session.analysisTabs.includes(tab),
    isOn: session.analysisTab === tab,
    async run() {
      session.analysisTab = session.analysisTab === tab ? undefined : tab;
      await tick();
      focusPanel(session.analysisTab ? 'answers' : 'picture');
    },
  });

  const goToFinding = (finding: RunFinding | undefined): Action => ({
    isEnabled: finding?.place !== undefined,
    run: () => running.goTo(finding),
  });

  return {
    ...graphActions(session),
    ...selectionActions(session),
    ...exportActions(app, session),
    ...editActions(session),
    find: {},
    'go-to-path': { run: () => panels.setOpen('sidebar', true) },
    back: { isEnabled: history.canGo('back'), run: () => history.go('back') },
    forward: { isEnabled: history.canGo('forward'), run: () => history.go('forward') },
    'next-change': { isEnabled: hasChanges, run: () => changes.step(1) },
    'previous-change': { isEnabled: hasChanges, run: () => changes.step(-1) },
    'next-function': { isEnabled: hasFunctions },
    'previous-function': { isEnabled: hasFunctions },
    'next-panel': { run: () => focusNextPanel(1) },
    'previous-panel': { run: () => focusNextPanel(-1) },
    'go-to-start': { run: () => stage.frameStart() },
    'select-model': {
      run() {
        panels.setOpen('inspector', true);
        void session.goTo(THE_MODEL);
      },
    },
    'zoom-in': { run: () => camera.zoomBy(ZOOM_STEP) },
    'zoom-out': { run: () => camera.zoomBy(1 / ZOOM_STEP) },
    'actual-size': { run: () => camera.zoomTo(1) },
    fit: { run: () => stage.frameAll() },
    'show-sidebar': panelSwitch('sidebar'),
    'show-inspector': panelSwitch('inspector'),
    'show-minimap': settingSwitch('showsMinimap'),
    'file-order': { ...settingSwitch('listsFileOrder'), isEnabled: stage.view.showsGroups },
    'expand-rows': { isEnabled: panels.isOpen('sidebar') },
    'collapse-rows': { isEnabled: panels.isOpen('sidebar') },
    'show-weights': tabSwitch('Weights'),
    'show-shapes': tabSwitch('Shapes'),
    'show-cost': tabSwitch('Cost'),
    'show-memory': {
      isEnabled: Boolean(analyses.cost.report?.memory?.steps),
      run: () => ([session.analysisTab, session.costView] = ['Cost', 'memory']),
    },
    'check-neural-engine': {
      isEnabled: analyses.checks.report?.targets.includes(NEURAL_ENGINE) ?? false,
      run() {
        session.analysisTab = 'Checks';
        return session.checkFor(NEURAL_ENGINE);
      },
    },
    'show-edits': tabSwitch('Edits'),
    'show-checks': tabSwitch('Checks'),
    'show-run': tabSwitch('Run'),
    'maximize-tab': {
      isEnabled: session.analysisTab !== undefined,
      isOn: session.isTabMaximized,
      run: () => (session.isTabMaximized = !session.isTabMaximized),
    },
    'run-model': { isEnabled: session.overview.canBeRun, run: () => running.start() },
    'go-to-non-finite': goToFinding(running.report?.nonFinite),
    'go-to-divergence': goToFinding(running.report?.comparison?.divergence),
  };
}
