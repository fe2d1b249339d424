import { IS_MAC } from '../commands/keys';

/** The right button or, on a Mac, the left one with Control held. */
export function isSecondaryClick(
  { button, ctrlKey }: Pick<MouseEvent, 'button' | 'ctrlKey'>,
  isMac = IS_MAC,
): boolean {
  return button === 2 || (isMac && ctrlKey && button === 0);
}
