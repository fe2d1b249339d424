import { besideProtobufjs } from '../beside-protobufjs';
import { GROWING, realModels } from '../models';

export default besideProtobufjs({
  title: 'Reading ONNX',
  subjects: () => [...realModels().slice(-2), GROWING[1]],
  loadReader: () => import('../../../electron/formats/onnx/read'),
  async loadDecoder() {
    const { onnx } = await import('#generated/onnx.js');
    return (bytes) => onnx.ModelProto.decode(bytes);
  },
});
