// One small model, in each of the ways in which models reach people.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { symlinkOrSkip } from './links';
import { onnxWithExternalWeight } from './onnx';
import { scratchFile, scratchFolder } from './scratch';
import { tarGzOf, tarOf } from './tar';
import { float32 } from './weight-files';
import { zipOf } from './zip';

const SIDE_FILE = '权重 é.bin';
const MODEL = onnxWithExternalWeight({ location: SIDE_FILE });
const WEIGHTS = float32(1.5, 2);
const ODD_PATH = 'a b #2 %20/模型 #1 100%.onnx';
const FOLDER = { 'net/m.onnx': MODEL, [`net/${SIDE_FILE}`]: WEIGHTS, 'net/config.json': '{}' };

export const LFS_POINTER = `version https://git-lfs.github.com/spec/v1
oid sha256:${'0'.repeat(64)}
size 1500000000
`;
export const WEB_PAGE = '\n<!DOCTYPE html><html><body>A model</body></html>';

function named(name: string, content = MODEL) {
  const files = { [name]: content, [path.join(path.dirname(name), SIDE_FILE)]: WEIGHTS };
  return path.join(scratchFolder(files), name);
}

function inCache() {
  const cache = scratchFolder({ 'blobs/1a': MODEL, 'blobs/2b': WEIGHTS, 'snapshot/notes': '' });
  symlinkOrSkip('../blobs/1a', path.join(cache, 'snapshot/m.onnx'));
  symlinkOrSkip('../blobs/2b', path.join(cache, 'snapshot', SIDE_FILE));
  return path.join(cache, 'snapshot/m.onnx');
}

function linkTo(target: string) {
  const link = path.join(scratchFolder(), 'latest.onnx');
  symlinkOrSkip(target, link);
  return link;
}

function readOnly(file: string) {
  const folder = path.dirname(file);
  for (const name of fs.readdirSync(folder)) fs.chmodSync(path.join(folder, name), 0o444);
  fs.chmodSync(folder, 0o555);
  onTestFinished(() => fs.chmodSync(folder, 0o755));
  return file;
}

/** Each gives what to open. The model's weight `w` is [1.5, 2], in a side file. */
export const ARRIVALS = {
  'with a wrong extension': () => named('m.tflite'),
  'with an upper-case extension': () => named('M.ONNX'),
  'with no extension': () => named('download'),
  'with the name of an archive that it is not': () => named('m.tar.gz'),
  gzipped: () => named('m.onnx.gz', gzipSync(MODEL)),
  'gzipped under its old name': () => named('m.onnx', gzipSync(MODEL)),
  'gzipped in two members': () =>
    named('m.gz', Buffer.concat([gzipSync(MODEL.subarray(0, 9)), gzipSync(MODEL.subarray(9))])),
  'gzipped, by its folder': () => path.dirname(named('m.onnx.gz', gzipSync(MODEL))),
  'in a zip': () => scratchFile('net.zip', zipOf(FOLDER)),
  'in a tar': () => scratchFile('net.tar', tarOf(FOLDER)),
  'in a tar.gz': () => scratchFile('net.tar.gz', tarGzOf(FOLDER)),
  'in a tar.gz from macOS': () => {
    const files = {
      './._m.onnx': 'twin',
      './m.onnx': MODEL,
      [SIDE_FILE.normalize('NFD')]: WEIGHTS,
    };
    return scratchFile('NET.TGZ', tarGzOf(files));
  },
  'in a tar.gz in a zip': () => scratchFile('artifact', zipOf({ 'net.tgz': tarGzOf(FOLDER) })),
  'at a path with spaces, #, % and Chinese': () => named(ODD_PATH),
  'as a file:// URL': () => pathToFileURL(named(ODD_PATH)).href,
  'as a file:// URL that nobody escaped': () => `file://${named('模型 #1.onnx')}`,
  'as links into a download cache': inCache,
  'as a link to such a link': () => linkTo(inCache()),
  'as a link to a folder': () => linkTo(path.dirname(inCache())),
  'in a read-only folder': () => readOnly(named('m.onnx.gz', gzipSync(MODEL))),
};

const halfOf = (bytes: Buffer) => bytes.subarray(0, bytes.length >> 1);
const UNFINISHED = /ends early.*the download (or export )?may not have finished/;

/** Contents of a file that stands in a model's place, and what must be said of each. */
export const FAILED_DOWNLOADS = {
  'a Git LFS pointer': [
    LFS_POINTER,
    /Git LFS pointer, not the model \(1\.5 GB\); run “git lfs pull”/,
  ],
  'a saved web page': [WEB_PAGE, /a saved web page, not a model; download the raw file/],
  'an empty file': ['', /it is empty; the download or export may have failed, so repeat it/],
  'half a model': [halfOf(MODEL), UNFINISHED],
  'half a gzip file': [halfOf(gzipSync(MODEL)), UNFINISHED],
  'half a zip': [halfOf(zipOf(FOLDER)), UNFINISHED],
  'half a tar': [halfOf(tarOf(FOLDER)), UNFINISHED],
} as const;
