// The extensions of the Open dialog and the file associations. Importing this loads no reader.
import { ascending } from 'd3';
import { FORMATS } from '../../formats/registry';

/** All without the dot. */
export interface Openable {
  readonly label: string;
  readonly extensions: readonly string[];
  /** The extensions of folders that are one model each. macOS shows them as files. */
  readonly packageExtensions: readonly string[];
}

export const OPENABLE: readonly Openable[] = FORMATS.map(({ label, extensions, packaging }) => ({
  label,
  extensions,
  packageExtensions: packaging?.extensions ?? [],
})).sort((a, b) => ascending(a.label.toLowerCase(), b.label.toLowerCase()));

export const SHARED_EXTENSIONS: readonly string[] = FORMATS.flatMap(
  ({ sharedExtensions }) => sharedExtensions ?? [],
);

/** Everything that is worth offering in a dialog, archives included. */
export const OPENABLE_EXTENSIONS: readonly string[] = [
  ...OPENABLE.flatMap(({ extensions, packageExtensions }) => [...extensions, ...packageExtensions]),
  ...FORMATS.flatMap(({ furtherExtensions }) => furtherExtensions ?? []),
  ...SHARED_EXTENSIONS,
  ...['zip', 'tar', 'tgz', 'gz', 'ipa', 'app'],
];

/** The files that stand for their package, for dialogs that cannot pick a folder. */
export const PACKAGE_MARKERS: readonly string[] = FORMATS.flatMap(
  ({ packaging }) => packaging?.markers ?? [],
);
