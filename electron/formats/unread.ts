// Formats that are known but not read. They are told by their first bytes, their outline or the
// names in their archive.
import { basename } from 'node:path';
import { prefixOf, type ByteSource } from '../io/byte-source';
import { int32, readRoot, string, table, unread, vector } from '../io/flatbuffers/schema';
import type { Folder, ListedFolder } from '../io/folder';
import { unlessRefused } from '../io/input-error';
import { isZip, openZip } from '../io/zip';
import { warningOfPickles } from './pytorch/globals';

const packedWith = (tool: string): string =>
  `it is packed with ${tool}, and Netloupe reads only gzip, zip and tar; unpack it first`;

const converted = (what: string, sources = 'ONNX, TFLite or other'): string =>
  `it is ${what}, which Netloupe does not read; open the ${sources} model that it was converted from`;

const CAUSES = {
  pickle:
    'it is a Python pickle and no PyTorch checkpoint, which Netloupe does not read; if it holds tensors, save them with “torch.save”',
  torchPackage:
    'it is a torch.package archive, which Netloupe does not read; save the model in it with “torch.save” or “torch.export.save”',
  earlyTorch:
    'it is in a format of PyTorch from before version 1.3, which Netloupe does not read; load it in a PyTorch of that time and save it again',
  torchMobile:
    'it is a FlatBuffer for PyTorch Mobile, which Netloupe does not read; open the TorchScript file that it was made from',
  tensorRt:
    'it is a TensorRT engine, which only TensorRT can read; open the ONNX model that it was built from',
  ort: 'it is in ONNX Runtime’s ORT format, which Netloupe does not read; open the .onnx file that it was converted from, or export that again',
  ggml: 'it is in one of the GGML formats that came before GGUF, which Netloupe does not read; convert the model again with llama.cpp’s “convert_hf_to_gguf.py”',
  ncnn: converted('an ncnn model', 'ONNX, Caffe or other'),
  ncnnWeights: converted('the weights file of an ncnn model', 'ONNX, Caffe or other'),
  mnn: converted('an MNN model'),
  mindSporeLite: converted('a MindSpore Lite model', 'MindIR, ONNX or other'),
  nnef: converted('an NNEF model'),
  nnefTensor: converted('a tensor of an NNEF model'),
  openVino: converted('an OpenVINO IR model'),
  liteRtLm:
    'it is a LiteRT-LM bundle, which Netloupe does not read; open one of the .tflite models that it was built from',
};

/* eslint-disable no-control-regex -- these are bytes, not text */
/** Each is matched against a file's first bytes, one character a byte. */
const SIGNATURES: readonly [start: RegExp, reason: string][] = [
  // A legacy checkpoint starts with a long integer.
  [/^\x80([\x02-\x05][c(}\])X\x8c]|[\x04\x05]\x95(?!.{8}\x8a))/s, CAUSES.pickle],
  // The oldest protocol is text, which starts with a dictionary, a list or a global.
  [/^(\([dl]p\d+\n|c[\w.]+\n[\w.]+\n([()]|p\d+\n))/, CAUSES.pickle],
  [/^.{4}PTMF/s, CAUSES.torchMobile],
  // Some exporters put a length and a description in JSON before the engine.
  [/^(.{4}\{.*\})?[fp]trt/s, CAUSES.tensorRt],
  [/^.{4}ORTM/s, CAUSES.ort],
  [/^(lmgg|fmgg|tjgg)/, CAUSES.ggml],
  // 7767517 as text or in binary. The oldest files start with their counts of layers and blobs.
  [/^((\xef\xbb\xbf)?7767517\s|\xdd\x85\x76\0|\d+ \d+\r?\nInput\s)/, CAUSES.ncnn],
  // The tags of a first weight in float16 or int8. That of float32 is 0, which tells nothing.
  [/^(\x47\x6b\x30\x01|\x38\x4b\x0d\0)/, CAUSES.ncnnWeights],
  [/^.{4}MSL\d/s, CAUSES.mindSporeLite],
  [
    /^(\s|#[^\n]*\n)*version\s+\d+\.\d+\s*;?(\s|#[^\n]*\n)+(extension|fragment|graph)\s/,
    CAUSES.nnef,
  ],
  [/^\x4e\xef\x01\0/, CAUSES.nnefTensor],
  [/^[^<]{0,8}(<[?!][^>]*>\s*)*<net\s[^>]*version=/, CAUSES.openVino],
  [/^LITERTLM/, CAUSES.liteRtLm],
  [/^\xfd7zXZ\0/, packedWith('xz')],
  [/^BZh\d1AY&SY/, packedWith('bzip2')],
  [/^\x28\xb5\x2f\xfd/, packedWith('Zstandard')],
  [/^7z\xbc\xaf\x27\x1c/, packedWith('7-Zip')],
  [/^Rar!\x1a\x07/, packedWith('RAR')],
];

/** The members that an archive must all have. One alone may lie in a zip beside a model that opens. */
const MEMBERS: readonly [paths: readonly RegExp[], reason: string][] = [
  [[/^[^/]+\/\.data\/extern_modules$/], CAUSES.torchPackage],
  [[/^[^/]+\/model\.json$/, /^[^/]+\/version$/, /^[^/]+\/code\//], CAUSES.earlyTorch],
  [[/^sys_info$/, /^pickle$/, /^storages$/], CAUSES.earlyTorch],
];

const MAX_PREAMBLE_LENGTH = 65_536;

const UNREAD_EXTENSION = /\.(engine|plan|trt|ort|param(\.bin)?|mnn|ms|nnef|litertlm)$/i;

/** MNN has no signature, so it is told by the outline of its FlatBuffer. */
const MNN_NET = table({
  bizCode: string,
  tensorDescriptions: unread,
  extraInfo: unread,
  operations: vector(
    table({
      inputs: vector(int32),
      kind: unread,
      main: unread,
      name: unread,
      outputs: vector(int32),
    }),
  ),
  outputNames: unread,
  forwardType: unread,
  sourceType: unread,
  tensorNames: vector(string),
});

export function isNamedAsUnread(name: string): boolean {
  return UNREAD_EXTENSION.test(name);
}

/** The file that is worth explaining, in a folder or an archive that holds nothing that opens. */
export function unreadAmong(files: readonly string[]): string | undefined {
  const isOpenVino = (file: string): boolean =>
    file.endsWith('.xml') && files.includes(file.replace(/xml$/, 'bin'));
  return files.find((file) => isNamedAsUnread(basename(file)) || isOpenVino(file));
}

/** Names the format, and the way to a file that opens. Undefined if it is none of these. */
export function explainUnread(file: ByteSource): string | undefined {
  const start = prefixOf(file, MAX_PREAMBLE_LENGTH).toString('latin1');
  const reason = SIGNATURES.find(([signature]) => signature.test(start))?.[1];
  if (reason) return reason === CAUSES.pickle ? reason + warningOfPickles(file) : reason;
  if (isZip(file)) return unlessRefused(() => explainUnreadArchive(openZip(file)));
  return isMnn(file) ? CAUSES.mnn : undefined;
}

/** The same for the formats whose files are archives. */
export function explainUnreadArchive({ paths }: ListedFolder): string | undefined {
  const has = (member: RegExp): boolean => paths.some((path) => member.test(path));
  return MEMBERS.find(([members]) => members.every(has))?.[1];
}

/** ncnn and OpenVINO keep their weights in a .bin without a signature, beside their graph. */
export function explainUnreadWeights(name: string, folder: Folder): string | undefined {
  if (!name.endsWith('.bin')) return undefined;
  for (const extension of ['param', 'param.bin', 'xml']) {
    const graph = name.replace(/bin$/, extension);
    const reason = folder.has(graph) && unlessRefused(() => explainUnread(folder.open(graph)));
    if (reason) return `it holds the weights of “${graph}”, and ${reason.replace(/^it/, 'that')}`;
  }
  return undefined;
}

function isMnn(file: ByteSource): boolean {
  const { operations = [], tensorNames = [] } = unlessRefused(() => readRoot(file, MNN_NET)) ?? {};
  const tensors = operations.flatMap(({ inputs, outputs }) => [...inputs, ...outputs]);
  return tensors.length > 0 && tensors.every((index) => index >= -1 && index < tensorNames.length);
}
