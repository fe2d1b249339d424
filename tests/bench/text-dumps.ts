// ONNX models that are nearly all weights, in each way that a text may spell those.
import fs from 'node:fs';

const NUMBERS_A_WEIGHT = 1 << 18;

/** Spread like trained weights, and the same in every run. */
function weightValues() {
  let state = 1;
  return Float32Array.from({ length: NUMBERS_A_WEIGHT }, () => {
    state = (state * 48271) % 2147483647;
    return (state / 2147483647 - 0.5) / 10;
  });
}

const decimals = () => Array.from(weightValues(), (value) => String(Number(value.toPrecision(8))));
const rawBytes = () => Buffer.from(weightValues().buffer);

function escaped(byte: number) {
  const character = String.fromCharCode(byte);
  if (`"'\\`.includes(character)) return `\\${character}`;
  return byte >= 0x20 && byte < 0x7f ? character : `\\${byte.toString(8).padStart(3, '0')}`;
}

const protobufText = (data: string) => ({
  start: 'ir_version: 10\ngraph {\n  node { input: "w0" output: "y" op_type: "Relu" }\n',
  weight: (name: string) =>
    `  initializer {\n    dims: ${NUMBERS_A_WEIGHT}\n    data_type: 1\n    name: "${name}"\n${data}  }\n`,
  separator: '',
  end: '}\n',
});

const json = (data: string) => ({
  start:
    '{"irVersion": "10", "graph": {"node": [{"input": ["w0"], "output": ["y"], "opType": "Relu"}], "initializer": [',
  weight: (name: string) =>
    `{"dims": ["${NUMBERS_A_WEIGHT}"], "dataType": 1, "name": "${name}", ${data}}`,
  separator: ', ',
  end: ']}}',
});

export const SPELLINGS = {
  'text, escaped bytes': () =>
    protobufText(`    raw_data: "${Array.from(rawBytes(), escaped).join('')}"\n`),
  'text, numbers': () =>
    protobufText(
      decimals()
        .map((value) => `    float_data: ${value}\n`)
        .join(''),
    ),
  'JSON, base64': () => json(`"rawData": "${rawBytes().toString('base64')}"`),
  'JSON, numbers': () => json(`"floatData": [${decimals().join(', ')}]`),
};

/** Adds weights until the file has at least `size` bytes. */
export function writeDump(file: string, spelling: keyof typeof SPELLINGS, size: number) {
  const { start, weight, separator, end } = SPELLINGS[spelling]();
  fs.writeFileSync(file, start + weight('w0'));
  for (let index = 1; fs.statSync(file).size < size; index++) {
    fs.appendFileSync(file, separator + weight(`w${index}`));
  }
  fs.appendFileSync(file, end);
}
