/** The port of a control edge. */
export const CONTROL = -1;

/** What an input, `producer:port`, refers to. */
export interface Link {
  readonly producer: string;
  readonly port: number;
}

/** Names may hold colons too. Without a number after the last, the first result is meant. */
export function parseLink(text: string): Link {
  const colon = text.lastIndexOf(':');
  const port = text.slice(colon + 1);
  if (colon < 0 || !/^(\d+|-1)$/.test(port)) return { producer: text, port: 0 };
  return { producer: text.slice(0, colon), port: Number(port) };
}
