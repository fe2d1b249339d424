import type { Folder } from '../../../io/folder';
import { InputError } from '../../../io/input-error';
import { readJson } from '../../../io/json';
import type { ModelInput } from '../../format';
import type { PathIndex } from './path-index';
import type { PathNode } from './path-node';

export const DEBUG_FILES = ['debug_info.json', 'executorch_debug_handle_mapping.json'];

interface Candidate {
  readonly folder: Folder;
  readonly name: string;
  /** Neither its name nor its place ties it to this model. */
  readonly mayBeStray: boolean;
}

/** Takes the first debug file in or beside a model that fits it. Returns what there is to warn of. */
export function attachDebugFileNear(
  input: ModelInput,
  paths: PathIndex,
  programs: PathNode[],
): string[] {
  const warnings: string[] = [];
  for (const { folder, name, mayBeStray } of programs.length > 0 ? candidatesFor(input) : []) {
    try {
      const file = folder.open(name);
      // The model runs without it, so it does not count for its size.
      folder.disown?.(name);
      const content = readJson(file, name);
      const notice = paths.attach(name, content, { programs, mustFitWholly: mayBeStray });
      if (notice?.tone === 'plain') break;
      if (notice) warnings.push(notice.text);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warnings.push(`Debug handles may be missing: ${error.message}.`);
    }
  }
  return warnings;
}

/** The possible debug files; those that are most surely the model's come first. */
function candidatesFor({
  name: modelName,
  folder,
  surroundings,
  isAlone,
}: ModelInput): Candidate[] {
  const stem = modelName.replace(/(\.ml\w+)?(\.zip)?$/i, '');
  const around = surroundings ?? [folder];
  const each = (folders: readonly Folder[], prefix: string, mayBeStray: boolean): Candidate[] =>
    DEBUG_FILES.flatMap((name) =>
      folders.map((one) => ({ folder: one, name: prefix + name, mayBeStray })),
    );
  return [
    ...each(around, `${stem}.`, false),
    ...each(surroundings ? [folder] : [], '', false),
    ...each(around, '', !isAlone),
  ].filter((candidate) => candidate.folder.has(candidate.name));
}
