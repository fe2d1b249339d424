// The two files by which a Linux desktop knows the app, as freedesktop.org specifies them.
import FILE_TYPES from '#generated/file-types.json';

export const NAME = 'netloupe';

export const EXTENSIONS = FILE_TYPES.map(({ extension }) => extension);

export function desktopEntry(command: readonly string[]): string {
  const mimeTypes = new Set(FILE_TYPES.map(({ mimeType }) => `${mimeType};`));
  return `[Desktop Entry]
Type=Application
Name=Netloupe
GenericName=Model Inspector
Comment=Inspect machine-learning models
Icon=${NAME}
TryExec=${asValue(command[0])}
Exec=${asValue(command.map(asArgument).join(' '))} %U
Terminal=false
Categories=Development;
StartupWMClass=${NAME}
MimeType=${[...mimeTypes].join('')}
`;
}

export function mimePackage(): string {
  const types = FILE_TYPES.map(
    ({ extension, mimeType, description }) => `  <mime-type type="${mimeType}">
    <comment>${description}</comment>
    <icon name="${NAME}"/>
    <glob pattern="*.${extension}"/>
  </mime-type>`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
${types.join('\n')}
</mime-info>
`;
}

/** Quoted only where it must be, since xdg-open understands no quotes outside a known desktop. */
function asArgument(word: string): string {
  const isPlain = !/[\s"'\\><~|&;$*?#()`]/.test(word);
  const quoted = isPlain ? word : `"${word.replace(/["`$\\]/g, '\\$&')}"`;
  return quoted.replaceAll('%', '%%');
}

function asValue(text: string): string {
  return text.replaceAll('\\', '\\\\').replaceAll('\n', '\\n');
}
