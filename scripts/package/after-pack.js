import fs from 'node:fs';
import path from 'node:path';

/**
 * electron-builder copies a runtime that it is given as it is, with Electron's own demo app.
 * @param {import('electron-builder').AfterPackContext} context
 */
export default function afterPack({ appOutDir, packager }) {
  fs.rmSync(path.join(packager.getResourcesDir(appOutDir), 'default_app.asar'), { force: true });
  fs.rmSync(path.join(appOutDir, 'version'), { force: true });
}
