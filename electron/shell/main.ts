import path from 'node:path';
import { app, nativeTheme } from 'electron';
import { parseArguments, type LaunchRequest } from './arguments';
import { keepHostWarm, readAhead } from './document-host';
import { lockDownApp, lockDownSession } from './lockdown';
import { Menus } from './menus';
import { serveWindows } from './messages';
import { ICON } from './resources';
import { SettingsFile } from './settings-file';
import { Windows } from './windows';

const launch = parseArguments({
  argv: process.argv,
  cwd: process.cwd(),
  namesTheApp: process.defaultApp === true,
});

// A second instance gets its `argv` reordered on the way, so it sends what it parsed.
if (app.requestSingleInstanceLock(launch)) start();
else app.quit();

function start(): void {
  lockDownApp();
  // Workers inherit this, and keep their compiled code from one launch to the next.
  process.env.NODE_COMPILE_CACHE = path.join(app.getPath('userData'), 'Code Cache', 'node');
  if (launch.targets.length === 0) keepHostWarm();

  const windows = app.whenReady().then(setUp);
  const open = (request: LaunchRequest): void => {
    if (!app.isReady() && request.targets.length > 0) readAhead(request.targets[0]);
    void windows.then((all) => all.open(request));
  };
  open(launch);

  // A double-click or a drop on the dock icon, which on macOS may come before `ready`.
  app.on('open-file', (event, file) => {
    event.preventDefault();
    open({ targets: [path.resolve(file)] });
  });
  app.on('second-instance', (_event, argv, cwd, request) => {
    // On macOS, focusing a window does not bring the app in front of the terminal.
    if (process.platform === 'darwin') app.focus({ steal: true });
    const namesTheApp = process.defaultApp === true;
    open((request as LaunchRequest | undefined) ?? parseArguments({ argv, cwd, namesTheApp }));
  });
  app.on('activate', () => open({ targets: [] }));
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit();
  });
}

function setUp(): Windows {
  lockDownSession();
  const settings = new SettingsFile(path.join(app.getPath('userData'), 'settings.json'));
  const windows = new Windows(settings);
  const menus = new Menus(windows);
  serveWindows(windows, menus);

  const applySettings = (): void => {
    nativeTheme.themeSource = settings.current.theme;
    menus.update();
  };
  applySettings();
  settings.onChange(applySettings);
  app.on('browser-window-focus', (_event, frame) => menus.update(windows.of(frame)));
  app.on('before-quit', (event) => void windows.confirmQuit(event));
  app.setAboutPanelOptions({
    applicationName: app.name,
    applicationVersion: app.getVersion(),
    iconPath: ICON,
  });
  return windows;
}
