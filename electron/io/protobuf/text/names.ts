import type protobuf from 'protobufjs/light.js';

export function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z\d])[A-Z]/g, '_$&').toLowerCase();
}

/** Each field by every way that printers spell its name. Its own name comes before another's. */
export function fieldsBySpelling({ fieldsArray }: protobuf.Type): Map<string, protobuf.Field> {
  const spellings = [
    ({ name }: protobuf.Field) => snakeCase(name),
    ({ name, jsonName }: protobuf.Field) => jsonName ?? name,
    ({ name, protoName }: protobuf.Field) => protoName ?? name,
  ];
  return new Map(spellings.flatMap((spell) => fieldsArray.map((field) => [spell(field), field])));
}
