/** @typedef {(url: string, options?: RequestInit) => Promise<Response>} Fetch */

/**
 * A `fetch` that reports its progress, and gives up when no byte has come for `stallMs`. It has no
 * limit on the whole, which a slow connection would pass.
 * @param {Fetch} plainFetch
 * @param {number} stallMs
 * @param {(received: number, total: number) => void} onProgress `total` is 0 where it is unknown.
 * @returns {Fetch}
 */
export function watchedFetch(plainFetch, stallMs, onProgress) {
  return async (url, options) => {
    const controller = new AbortController();
    const giveUp = () => controller.abort(new Error(`nothing arrived for ${stallMs / 1000} s`));
    const timer = setTimeout(giveUp, stallMs).unref();

    const response = await plainFetch(url, { ...options, signal: controller.signal }).catch(
      // The error itself only says “fetch failed”.
      (error) => Promise.reject(error.cause?.message ? error.cause : error),
    );
    if (!response.ok || !response.body) return response;

    const total = Number(response.headers.get('content-length'));
    let received = 0;
    const counter = new TransformStream({
      transform(chunk, stream) {
        timer.refresh();
        onProgress((received += chunk.length), total);
        stream.enqueue(chunk);
      },
      flush: () => clearTimeout(timer),
    });
    return new Response(response.body.pipeThrough(counter), response);
  };
}
