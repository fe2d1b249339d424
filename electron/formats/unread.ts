// Formats that are known but not read. They are told by their first bytes or by the names in their
// archive: nothing in them is decoded, and a pickle is never loaded.
import { prefixOf, type ByteSource } from '../io/byte-source';
import { unlessRefused } from '../io/input-error';
import { isZip, openZip } from '../io/zip';

const FROM_PYTORCH =
  'export the model with “torch.onnx.export”, or save its weights with “safetensors.torch.save_file”';
const FROM_KERAS =
  'load it in Keras and export it with “model.export("model.onnx", format="onnx")”';
const RUNS_CODE = 'which Netloupe does not read, since loading one can run any code';

const packedWith = (tool: string): string =>
  `it is packed with ${tool}, and Netloupe reads only gzip, zip and tar; unpack it first`;

const CAUSES = {
  checkpoint: `it is a PyTorch checkpoint, a pickle, ${RUNS_CODE}; ${FROM_PYTORCH}`,
  pickle: `it is a Python pickle, ${RUNS_CODE}; if it is from PyTorch, ${FROM_PYTORCH}`,
  torchScript: `it is a PyTorch TorchScript archive, which Netloupe does not read; ${FROM_PYTORCH}`,
  exported:
    'it is a PyTorch exported program (.pt2), which Netloupe does not read; pass the result of “torch.export.load” to “torch.onnx.export”, or lower it to ExecuTorch',
  keras: `it is a Keras archive, which Netloupe does not read; ${FROM_KERAS}`,
  hdf5: `it is an HDF5 file, as Keras saves, which Netloupe does not read; ${FROM_KERAS}`,
  tensorRt:
    'it is a TensorRT engine, which only TensorRT can read; open the ONNX model that it was built from',
  ort: 'it is in ONNX Runtime’s ORT format, which Netloupe does not read; open the .onnx file that it was converted from, or export that again',
  ggml: 'it is in one of the GGML formats that came before GGUF, which Netloupe does not read; convert the model again with llama.cpp’s “convert_hf_to_gguf.py”',
};

/* eslint-disable no-control-regex -- these are bytes, not text */
/** Each is matched against a file's first bytes, one character a byte. */
const SIGNATURES: readonly [start: RegExp, cause: string][] = [
  [/^\x80.(\x95.{8})?\x8a\nl\xfc\x9cF\xf9 j\xa8P\x19/s, CAUSES.checkpoint],
  [/^\x80([\x02\x03][c(}\])X]|[\x04\x05]\x95)/, CAUSES.pickle],
  [/^\x89HDF\r\n/, CAUSES.hdf5],
  // Some exporters put a length and a description in JSON before the engine.
  [/^(.{4}\{.*\})?[fp]trt/s, CAUSES.tensorRt],
  [/^.{4}ORTM/s, CAUSES.ort],
  [/^(lmgg|fmgg|tjgg)/, CAUSES.ggml],
  [/^\xfd7zXZ\0/, packedWith('xz')],
  [/^BZh\d1AY&SY/, packedWith('bzip2')],
  [/^\x28\xb5\x2f\xfd/, packedWith('Zstandard')],
  [/^7z\xbc\xaf\x27\x1c/, packedWith('7-Zip')],
  [/^Rar!\x1a\x07/, packedWith('RAR')],
];

/** Each is matched against the paths in a zip archive. */
const MEMBERS: readonly [path: RegExp, cause: string][] = [
  [/(^|\/)(archive_format|serialized_exported_program\.json)$/, CAUSES.exported],
  [/(^|\/)constants\.pkl$/, CAUSES.torchScript],
  [/(^|\/)data\.pkl$/, CAUSES.checkpoint],
  [/^model\.weights\.(h5|npz)$/, CAUSES.keras],
];

const LONGEST_PREAMBLE = 65_536;

/** Whether a file in a folder is worth explaining, where the folder holds nothing that opens. */
export function isNamedAsUnread(name: string): boolean {
  return /(\.(pt|pth|pt2|ckpt|h5|hdf5|keras|engine|plan|trt|ort)|^pytorch_model.*\.bin)$/i.test(
    name,
  );
}

/** Names the format, and the way to a file that opens. Undefined if it is none of these. */
export function explainUnread(file: ByteSource): string | undefined {
  const start = prefixOf(file, LONGEST_PREAMBLE).toString('latin1');
  const cause = SIGNATURES.find(([signature]) => signature.test(start))?.[1];
  return cause ?? (isZip(file) ? explainArchive(file) : undefined);
}

function explainArchive(file: ByteSource): string | undefined {
  return unlessRefused(() => {
    const { paths } = openZip(file);
    return MEMBERS.find(([member]) => paths.some((path) => member.test(path)))?.[1];
  });
}
