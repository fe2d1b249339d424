// A message as protobufjs's own printers write it, and a text as editors and shells save it.
import protojson from 'protobufjs/ext/protojson.js';
import textformat from 'protobufjs/ext/textformat.js';

export const PRINTERS = {
  text: (type, bytes: Uint8Array) => textformat.toText(type, type.decode(bytes)),
  json: (type, bytes: Uint8Array) => protojson.toJsonString(type, type.decode(bytes)),
};

const utf16 = (text: string) => Buffer.from(text, 'utf16le');

export const SAVINGS = {
  'a byte-order mark': (text: string) => Buffer.from(`\ufeff${text}`),
  'UTF-16 LE': (text: string) => utf16(`\ufeff${text}`),
  'UTF-16 BE': (text: string) => utf16(`\ufeff${text}`).swap16(),
  'UTF-16 LE without a mark': utf16,
  'UTF-16 BE without a mark': (text: string) => utf16(text).swap16(),
  CRLF: (text: string) => Buffer.from(text.replaceAll('\n', '\r\n')),
  CR: (text: string) => Buffer.from(text.replaceAll('\n', '\r')),
  tabs: (text: string) => Buffer.from(text.replace(/^ +/gm, '\t')),
  comments: (text: string) => Buffer.from(`# "größe {\n${text.replaceAll('\n', ' # } "\n')}`),
  'one line': (text: string) => Buffer.from(text.replaceAll('\n', ' ')),
};
