import { expect, test } from 'vitest';
import { Document } from '../../electron/document/document';
import { scratchFile, scratchFolder } from '../support/scratch';
import { zipOf } from '../support/zip';

const bytes = (text: string) => Buffer.concat([Buffer.from(text, 'latin1')], 200);
const CHECKPOINT = zipOf({ 'archive/data.pkl': '', 'archive/data/0': '' });

test.each([
  ['a PyTorch checkpoint', CHECKPOINT, 'safetensors.torch.save_file'],
  ['a PyTorch checkpoint', bytes('\x80\x02\x8a\nl\xfc\x9cF\xf9 j\xa8P\x19.'), 'torch.onnx.export'],
  ['a Python pickle', bytes('\x80\x02ccollections\nOrderedDict\n'), 'torch.onnx.export'],
  ['a Python pickle', bytes('\x80\x04\x95\x10'), 'torch.onnx.export'],
  ['TorchScript', zipOf({ 'm/data.pkl': '', 'm/constants.pkl': '' }), 'torch.onnx.export'],
  ['exported program', zipOf({ 'm/archive_format': 'pt2' }), 'torch.export.load'],
  ['an HDF5 file', bytes('\x89HDF\r\n\x1a\n'), 'model.export'],
  ['a Keras archive', zipOf({ 'config.json': '{}', 'model.weights.h5': '' }), 'model.export'],
  ['a TensorRT engine', bytes('ftrt'), 'ONNX model'],
  ['a TensorRT engine', bytes('\x0c\0\0\0{"batch": 1}ptrt'), 'ONNX model'],
  ['ORT format', bytes('\x14\0\0\0ORTM'), '.onnx file'],
  ['GGML formats', bytes('tjgg'), 'convert_hf_to_gguf.py'],
])('%s is named under any name, with the way out', async (format, content, remedy) => {
  for (const name of ['download', 'model.onnx']) {
    const { message } = await Document.open(scratchFile(name, content)).catch((error) => error);
    expect(message).toContain(format);
    expect(message).toContain(remedy);
  }
});

test('so is a folder that holds only such a file, and an index of them', async () => {
  const folder = scratchFolder({
    'pytorch_model-1-of-1.bin': CHECKPOINT,
    'pytorch_model.bin.index.json': '{"weight_map": {"w": "pytorch_model-1-of-1.bin"}}',
  });
  for (const target of [folder, `${folder}/pytorch_model.bin.index.json`]) {
    await expect(Document.open(target)).rejects.toThrow('a PyTorch checkpoint');
  }
});
