import type { ElectronApplication } from 'playwright-core';

/**
 * Has the app run each function that it is sent from a timer. Electron's main process settles a
 * result only at its next task, and until then V8 may collect it, which fails the call.
 */
export function evaluateFromTimers(app: ElectronApplication) {
  for (const method of ['evaluate', 'evaluateHandle']) {
    const send = app[method].bind(app);
    app[method] = (action, argument) => {
      const body = `return new Promise(setImmediate).then(() => (${action})(...given))`;
      return send(new Function('...given', body), argument);
    };
  }
  return app;
}
