import { describe } from 'vitest';
import { DIALECTS } from '../../../electron/formats/onnx/mapping';
import { checkRows } from '../../support/mappings';

describe.each(Object.entries(DIALECTS).filter(([, { rows }]) => Object.keys(rows).length > 0))(
  '%s',
  (_, dialect) => checkRows(dialect),
);
