// Writes the operations of an ML Program, named as coremltools names them when it converts from
// PyTorch. Messages are plain objects in the shape of proto/coreml.

/**
 * @typedef {'FLOAT16' | 'INT32' | 'BOOL' | 'STRING'} DataType
 * @typedef {{ name: string, shape: number[] }} Value
 * @typedef {number | boolean | string} Scalar
 */

/** @param {DataType} dataType @param {number[]} shape */
export const tensorType = (dataType, shape) => ({
  tensorType: {
    dataType,
    rank: shape.length,
    dimensions: shape.map((size) => ({ constant: { size } })),
  },
});

/** The bits of the float16 that is nearest to a number in its range. @param {number} number */
function float16Bits(number) {
  const magnitude = Math.abs(number);
  const exponent = Math.max(Math.floor(Math.log2(magnitude)), -14);
  const bits = ((exponent + 14) << 10) + Math.round(magnitude * 2 ** (10 - exponent));
  return (number < 0 ? 0x8000 : 0) | bits;
}

/** @param {number[]} numbers */
export const float16Bytes = (numbers) => Buffer.from(Uint16Array.from(numbers, float16Bits).buffer);

/** @param {Scalar | Scalar[]} given Numbers with a fraction are float16, and others int32. */
function literal(given) {
  const values = [given].flat();
  /** @param {DataType} dataType @param {object} tensor */
  const typed = (dataType, tensor) => ({
    type: tensorType(dataType, Array.isArray(given) ? [given.length] : []),
    immediateValue: { tensor },
  });
  if (typeof values[0] === 'string') return typed('STRING', { strings: { values } });
  if (typeof values[0] === 'boolean') return typed('BOOL', { bools: { values } });
  if (values.every(Number.isInteger)) return typed('INT32', { ints: { values } });
  return typed('FLOAT16', { bytes: { values: float16Bytes(values.map(Number)) } });
}

const ALIGNMENT = 64;

/** `weight.bin`: a header, and then a record and the data of each weight. */
export class WeightFile {
  /** @type {Map<string, number>} */
  #offsets = new Map();
  #parts = [Buffer.alloc(ALIGNMENT)];

  /**
   * Where a weight's record lies. Functions share the weights of one name.
   * @param {string} name
   * @param {() => number[]} make
   */
  offsetOf(name, make) {
    const known = this.#offsets.get(name);
    if (known) return known;
    const offset = this.#parts.reduce((sum, { length }) => sum + length, 0);
    const data = float16Bytes(make());
    const part = Buffer.alloc(ALIGNMENT * (1 + Math.ceil(data.length / ALIGNMENT)));
    part.writeUInt32LE(0xdeadbeef, 0);
    // The file's own number for float16.
    part.writeUInt32LE(1, 4);
    part.writeBigUInt64LE(BigInt(data.length), 8);
    part.writeBigUInt64LE(BigInt(offset + ALIGNMENT), 16);
    data.copy(part, ALIGNMENT);
    this.#parts.push(part);
    this.#offsets.set(name, offset);
    return offset;
  }

  get bytes() {
    const bytes = Buffer.concat(this.#parts);
    bytes.writeUInt32LE(this.#offsets.size, 0);
    // The format's version.
    bytes.writeUInt32LE(2, 4);
    return bytes;
  }
}

export class Block {
  /** @type {object[]} */
  operations = [];
  /** @type {Map<string, number>} */
  #counts = new Map();

  /** @param {WeightFile} weights */
  constructor(weights) {
    this.weights = weights;
  }

  /** `linear_0`, `linear_1` and so on. @param {string} stem */
  numbered(stem) {
    const count = this.#counts.get(stem) ?? 0;
    this.#counts.set(stem, count + 1);
    return `${stem}_${count}`;
  }

  /** The name of a node that PyTorch only numbered. */
  anonymous() {
    return `var_${this.operations.length}`;
  }

  /**
   * @param {string} path The parameter's path in PyTorch.
   * @param {number[]} shape
   * @param {() => number} draw
   * @returns {Value}
   */
  weight(path, shape, draw) {
    const name = `${path.replaceAll('.', '_')}_to_fp16`;
    const length = shape.reduce((product, size) => product * size);
    const offset = this.weights.offsetOf(name, () => Array.from({ length }, draw));
    const blobFileValue = { fileName: '@model_path/weights/weight.bin', offset };
    return {
      ...this.#constant(name, { type: tensorType('FLOAT16', shape), blobFileValue }),
      shape,
    };
  }

  /**
   * Adds an operation, and a `const` for each of its settings.
   * @param {string} type
   * @param {string} stem A float16 result has `_cast_fp16` after it, unless it `isPlain`.
   * @param {{ shape?: number[], dataType?: DataType, isPlain?: boolean }} result None without a shape.
   * @param {Record<string, Value | Value[]>} operands
   * @param {Record<string, Scalar | Scalar[]>} settings
   * @returns {Value}
   */
  add(type, stem, { shape, dataType = 'FLOAT16', isPlain }, operands, settings = {}) {
    const name = shape && dataType === 'FLOAT16' && !isPlain ? `${stem}_cast_fp16` : stem;
    const constants = Object.entries(settings).map(([key, value]) => ({
      key,
      values: [this.constant(`${stem}_${key}_0`, value)],
    }));
    const given = Object.entries(operands).map(([key, value]) => ({ key, values: [value].flat() }));
    this.operations.push({
      type,
      inputs: [...given, ...constants].map(({ key, values }) => ({
        key,
        value: { arguments: values.map((each) => ({ name: each.name })) },
      })),
      outputs: shape ? [{ name, type: tensorType(dataType, shape) }] : [],
      attributes: [nameAttribute(name)],
    });
    return { name, shape: shape ?? [] };
  }

  /** @param {string} name @param {Scalar | Scalar[]} value @returns {Value} */
  constant(name, value) {
    const shape = Array.isArray(value) ? [value.length] : [];
    return { ...this.#constant(name, literal(value)), shape };
  }

  /** @param {string} name @param {{ type: object, blobFileValue?: object }} value */
  #constant(name, value) {
    this.operations.push({
      type: 'const',
      outputs: [{ name, type: value.type }],
      attributes: [{ key: 'val', value }, nameAttribute(name)],
    });
    return { name };
  }
}

/** The operation whose result is `var_14` is itself `op_14`. @param {string} result */
function nameAttribute(result) {
  return { key: 'name', value: literal(result.replace(/^var_/, 'op_')) };
}
