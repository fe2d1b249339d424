import fs from 'node:fs';
import path from 'node:path';
import { load } from 'js-yaml';
import { ROOT } from '../setup/process.js';

/**
 * Writes the installers' file associations for `netloupe desktop`, so that both claim the same.
 * Packages are left out: on Linux they are folders, which have no types of their own.
 * @param {string} output
 */
export function writeFileTypes(output) {
  const config = fs.readFileSync(path.join(ROOT, 'electron-builder.yml'), 'utf8');
  const { fileAssociations } =
    /** @type {{ fileAssociations: import('electron-builder').FileAssociation[] }} */ (
      load(config)
    );
  const types = fileAssociations
    .filter(({ isPackage }) => !isPackage)
    .map(({ ext, mimeType, description }) => ({ extension: ext, mimeType, description }));
  fs.writeFileSync(path.join(output, 'file-types.json'), JSON.stringify(types));
}
