/** Stirs an integer into a hash. That has 30 bits, so that V8 keeps it as a small integer. */
export function mix(hash: number, value: number): number {
  const stirred = Math.imul(hash ^ value, 0x9e3779b1);
  return ((stirred ^ (stirred >>> 15)) + 0x7f4a7c15) & 0x3fffffff;
}

export function mixText(hash: number, text: string): number {
  let mixed = mix(hash, text.length);
  for (let i = 0; i < text.length; i++) mixed = mix(mixed, text.charCodeAt(i));
  return mixed;
}
