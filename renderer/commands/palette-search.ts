import { COMMANDS, COMMAND_IDS, type CommandId } from '$contract/commands';

export interface PaletteHit {
  readonly id: CommandId;
  /** The keywords by which it was found, where its label does not hold the text. */
  readonly keywords: readonly string[];
}

/** The commands that have each word of a text. Those that can run come first, then labels before keywords. */
export function searchCommands(text: string, isEnabled: (id: CommandId) => boolean): PaletteHit[] {
  const words = text.toLowerCase().split(/\s+/);
  const hits = COMMAND_IDS.flatMap((id): PaletteHit[] => {
    const { label, keywords: all = '' } = COMMANDS[id];
    const keywords = words
      .filter((word) => !label.toLowerCase().includes(word))
      .map((word) => all.split(' ').find((keyword) => keyword.startsWith(word)));
    const isFound = keywords.every((keyword) => keyword !== undefined);
    return isFound && id !== 'command-palette' ? [{ id, keywords }] : [];
  });
  const rank = ({ id, keywords }: PaletteHit): number =>
    (isEnabled(id) ? 0 : 2) + Math.min(keywords.length, 1);
  return hits.sort((a, b) => rank(a) - rank(b));
}
