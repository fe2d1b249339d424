import { expect, test } from 'vitest';
import { Document } from '../../electron/document/document';
import { flatBuffer, ints, vectorOf } from '../support/flatbuffers';
import { scratchFile, scratchFolder } from '../support/scratch';
import { zipOf } from '../support/zip';

const bytes = (text: string) => Buffer.concat([Buffer.from(text, 'latin1')], 200);
const NCNN = '7767517\n1 1\nInput input 0 1 input\n';
const OPENVINO = '<?xml version="1.0" ?>\n<net name="m" version="11">\n<layers></layers></net>';
const NNEF = '# exported\nversion 1.0;\n\ngraph main(x) -> (y)\n{\n}';
const _ = undefined;
const MNN = flatBuffer(
  ['MNN', _, _, vectorOf([[_, _, _, 'x', ints([0])]]), _, _, _, vectorOf(['x'])],
  Buffer.alloc(0),
);

test.each([
  ['a Python pickle', bytes('\x80\x02ccollections\nOrderedDict\n'), 'torch.save'],
  ['a Python pickle', bytes('\x80\x04\x95\x10'), 'torch.save'],
  ['a torch.package archive', zipOf({ 'm/.data/extern_modules': '' }), 'torch.export.save'],
  [
    'before version 1.3',
    zipOf({ 'm/model.json': '', 'm/version': '', 'm/code/m.py': '' }),
    'save it again',
  ],
  ['PyTorch Mobile', bytes('\x14\0\0\0PTMF'), 'TorchScript'],
  [
    'an AOTInductor package',
    zipOf({ 'm/archive_format': 'pt2', 'm/data/aotinductor/m/m.so': '' }),
    'torch.export.save',
  ],
  ['a TensorRT engine', bytes('ftrt'), 'ONNX model'],
  ['a TensorRT engine', bytes('\x0c\0\0\0{"batch": 1}ptrt'), 'ONNX model'],
  ['ORT format', bytes('\x14\0\0\0ORTM'), '.onnx file'],
  ['GGML formats', bytes('tjgg'), 'convert_hf_to_gguf.py'],
  ['an ncnn model', NCNN, 'converted from'],
  ['an ncnn model', bytes('\xdd\x85\x76\0\x01\0\0\0'), 'converted from'],
  ['weights file of an ncnn model', bytes('\x47\x6b\x30\x01'), 'converted from'],
  ['an MNN model', MNN, 'converted from'],
  ['a MindSpore Lite model', bytes('\x1c\0\0\0MSL2'), 'MindIR'],
  ['an NNEF model', NNEF, 'converted from'],
  ['a tensor of an NNEF model', bytes('\x4e\xef\x01\0'), 'converted from'],
  ['an OpenVINO IR model', OPENVINO, 'converted from'],
  ['a LiteRT-LM bundle', bytes('LITERTLM\x01'), '.tflite'],
])('%s is named under any name, with the way out', async (format, content, remedy) => {
  for (const name of ['download', 'model.onnx']) {
    const { message } = await Document.open(scratchFile(name, content)).catch((error) => error);
    expect(message).toContain(format);
    expect(message).toContain(remedy);
  }
});

test('so is a folder that holds only such a file', async () => {
  const folder = scratchFolder({ 'model.pt': bytes('\x80\x04\x95\x10') });
  await expect(Document.open(folder)).rejects.toThrow('a Python pickle');
});

test.each([
  ['an ncnn model', 'm.param', NCNN],
  ['an OpenVINO IR model', 'm.xml', OPENVINO],
])('%s is named by its folder, its archive and its bare weights', async (format, name, graph) => {
  const files = { [name]: graph, 'm.bin': bytes('\0\0\0\0weights') };
  const folder = scratchFolder(files);
  for (const target of [folder, `${folder}/m.bin`, scratchFile('m.zip', zipOf(files))]) {
    await expect(Document.open(target)).rejects.toThrow(format);
  }
});
