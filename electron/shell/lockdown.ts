// Every restriction on the window, each with its reason. A model is untrusted input.
import fs from 'node:fs';
import path from 'node:path';
import { app, protocol, session, shell } from 'electron';
import type { ProtocolResponse, WebFrameMain, WebPreferences } from 'electron';

const SCHEME = 'netloupe';
const PAGES = path.join(import.meta.dirname, '../renderer');

/** The address that `npm run dev` serves the page at. */
const DEV_SERVER = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL;

/** A scheme of our own, since a `file://` page could read any file. */
export const PAGE_URL = DEV_SERVER ? `${DEV_SERVER}/` : `${SCHEME}://app/`;

/** The page loads our own scripts, styles and fonts, and connects to nothing. */
const CONTENT_SECURITY_POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; " +
  "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const CONTENT_TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.woff': 'font/woff',
  '.woff2': 'font/woff2',
};

/** The operators' documentation. No address that a model holds is ever opened. */
const KNOWN_LINKS = ['https://onnx.ai/', 'https://apple.github.io/coremltools/'];

export const WEB_PREFERENCES: WebPreferences = {
  preload: path.join(import.meta.dirname, '../preload/preload.cjs'),
  sandbox: true,
  contextIsolation: true,
  nodeIntegration: false,
  // The spelling checker would download its dictionaries.
  spellcheck: false,
};

/** The part that has to be in place before the app is ready. */
export function lockDownApp(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  // With no name resolving, not even Chromium's own services reach the network.
  if (!DEV_SERVER) app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND');

  // A dropped file or a link must not take the page's place.
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.on('will-navigate', (event) => {
      if (event.url !== PAGE_URL) event.preventDefault();
    });
  });
}

export function lockDownSession(): void {
  const { defaultSession } = session;
  // Deprecated, but in every release that we run on. Its successor, `protocol.handle`, would load
  // Node's `fetch`, which delays the first window by some 50 ms.
  protocol.registerBufferProtocol(SCHEME, ({ url }, respond) => respond(servePage(url)));
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
  defaultSession.setPermissionCheckHandler(() => false);

  const urls = ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*', 'file:///*'];
  defaultSession.webRequest.onBeforeRequest({ urls }, ({ url }, response) => {
    response({ cancel: !DEV_SERVER || new URL(url).host !== new URL(DEV_SERVER).host });
  });
}

/** Only the top frame of our own page may send messages. */
export function isOurPage(frame: WebFrameMain | null): boolean {
  return frame?.parent === null && frame.url === PAGE_URL;
}

export function openKnownLink(address: string): void {
  if (!URL.canParse(address)) return;
  const { href } = new URL(address);
  if (KNOWN_LINKS.some((prefix) => href.startsWith(prefix))) void shell.openExternal(href);
}

function servePage(url: string): ProtocolResponse {
  // Parsing has removed every `..`, and nothing is decoded, so the file lies among the pages.
  const { pathname } = new URL(url);
  const file = path.join(PAGES, pathname === '/' ? 'index.html' : pathname);
  const headers = {
    'content-type': CONTENT_TYPES[path.extname(file)] ?? 'application/octet-stream',
    'content-security-policy': CONTENT_SECURITY_POLICY,
  };
  try {
    return { headers, data: fs.readFileSync(file) };
  } catch {
    return { statusCode: 404, data: Buffer.alloc(0) };
  }
}
