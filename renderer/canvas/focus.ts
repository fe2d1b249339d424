/** Where the focus goes when the control that had it is done, or gone. */
export function focusCanvas(): void {
  document.querySelector<HTMLElement>('main canvas')?.focus();
}
