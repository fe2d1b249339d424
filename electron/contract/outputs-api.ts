import type { Job } from './job';
import type { PictureRequest } from './saving';

/** What is made from a model for the clipboard. Files are made by saving. */
export interface OutputsApi {
  picture(request: PictureRequest): Promise<Job<Uint8Array>>;
}
