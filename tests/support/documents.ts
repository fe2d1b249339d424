// Questions to a document, run to their end.
import type { Context } from '../../electron/contract/api';
import type { Document } from '../../electron/document/document';
import { finish } from '../../electron/model/job';

export const drawPicture = ({ api }: Pick<Document, 'api'>, view?, colouring?) =>
  finish(api.diagram.draw(view, colouring));

/** Stands in for the document, and answers in this context. */
export const inContext = (document: Document, context: Context) => ({
  model: document.model,
  api: finish(document.at(context)),
});
