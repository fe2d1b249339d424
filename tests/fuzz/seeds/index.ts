import { ARCHIVE_SEEDS } from './archives';
import { CAFFE_SEEDS } from './caffe';
import { CORE_ML_SEEDS } from './coreml';
import { EXECUTORCH_SEEDS } from './executorch';
import { GE_IR_SEEDS } from './geir';
import { KERAS_SEEDS } from './keras';
import { MINDIR_SEEDS } from './mindir';
import { ONNX_SEEDS } from './onnx';
import { PADDLE_SEEDS } from './paddle';
import { PYTORCH_SEEDS } from './pytorch';
import { QUESTION_SEEDS } from './questions';
import { TENSORFLOW_SEEDS } from './tensorflow';
import { TFLITE_SEEDS } from './tflite';
import { WEIGHT_FILE_SEEDS } from './weight-files';

/** A model of each format, in each of its forms. */
export const MODEL_SEEDS = [
  ...ONNX_SEEDS,
  ...CORE_ML_SEEDS,
  ...EXECUTORCH_SEEDS,
  ...TFLITE_SEEDS,
  ...TENSORFLOW_SEEDS,
  ...CAFFE_SEEDS,
  ...PADDLE_SEEDS,
  ...MINDIR_SEEDS,
  ...GE_IR_SEEDS,
  ...PYTORCH_SEEDS,
  ...WEIGHT_FILE_SEEDS,
  ...KERAS_SEEDS,
];

export const SEEDS = [...MODEL_SEEDS, ...ARCHIVE_SEEDS, ...QUESTION_SEEDS];
