// node serve.js [--port N] [RECORDING]: serves the built page, and that one recording, to this machine alone.
import { open, readdir, readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { basename, extname, join, relative, sep } from 'node:path';
import { parseArgs } from 'node:util';

const PAGE = join(import.meta.dirname, 'dist');
const LARGEST_PIECE = 16 * 2 ** 20;
const TYPES = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.js', 'text/javascript'],
  ['.css', 'text/css'],
  ['.svg', 'image/svg+xml'],
  ['.wasm', 'application/wasm'],
]);

/** @typedef {{ status: number, body: string | Uint8Array, headers?: Record<string, string> }} Answer */

/** The page's files by address. They are read now, so that no request ever names a path. */
async function readPage() {
  /** @type {Map<string, Answer>} */
  const files = new Map();
  for (const entry of await readdir(PAGE, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    const headers = { 'Content-Type': TYPES.get(extname(path)) ?? 'application/octet-stream' };
    files.set(`/${relative(PAGE, path).replaceAll(sep, '/')}`, { status: 200, body: await readFile(path), headers });
  }
  return files;
}

/** A file that is not there yet is as good as an empty one. @param {string} path @param {number} from */
async function readPiece(path, from) {
  let file;
  try {
    file = await open(path);
    const piece = Buffer.alloc(Math.max(0, Math.min((await file.stat()).size - from, LARGEST_PIECE)));
    return piece.subarray(0, (await file.read(piece, 0, piece.length, from)).bytesRead);
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === 'ENOENT') return Buffer.alloc(0);
    throw error;
  } finally {
    await file?.close();
  }
}

/**
 * @param {import('node:http').IncomingMessage} request @param {Map<string, Answer>} page
 * @param {string | undefined} recording @returns {Promise<Answer>}
 */
async function answer({ method, url = '/', headers }, page, recording) {
  // Another site could point a name of its own at this address, and then read the recording.
  if (!/^(localhost|127\.0\.0\.1)(:\d+)?$/.test(headers.host ?? '')) return { status: 403, body: 'Use localhost' };
  if (method !== 'GET' && method !== 'HEAD') return { status: 405, body: 'Only GET', headers: { Allow: 'GET, HEAD' } };
  const { pathname, searchParams } = new URL(`http://localhost/${url.slice(1)}`);
  if (recording && url === '/') {
    return { status: 302, body: '', headers: { Location: `/?follow=${encodeURIComponent(basename(recording))}` } };
  }
  if (recording && pathname === '/recording') {
    const from = Number(searchParams.get('from'));
    if (!Number.isSafeInteger(from) || from < 0) return { status: 400, body: '`from` must be a whole number' };
    return {
      status: 200,
      body: await readPiece(recording, from),
      headers: { 'Content-Type': 'application/octet-stream' },
    };
  }
  return page.get(pathname === '/' ? '/index.html' : pathname) ?? { status: 404, body: 'Not found' };
}

/** @param {unknown} error */
function fail(error) {
  console.error(`explorer: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 2;
}

async function serve() {
  const { values, positionals } = parseArgs({
    options: { port: { type: 'string', default: '8173' } },
    allowPositionals: true,
  });
  if (positionals.length > 1) throw new Error('only one recording can be followed');
  const page = await readPage();
  const server = createServer(async (request, response) => {
    /** @type {Answer} */
    const { status, body, headers } = await answer(request, page, positionals.at(0)).catch((error) => ({
      status: 500,
      body: String(error),
    }));
    response.writeHead(status, {
      'Content-Type': 'text/plain; charset=utf-8',
      'Cache-Control': 'no-store',
      // The page's own policy is in index.html. This one is for its worker, and keeps other sites from framing it.
      'Content-Security-Policy': "connect-src 'self' data: blob:; frame-ancestors 'none'",
      'Cross-Origin-Resource-Policy': 'same-origin',
      'X-Content-Type-Options': 'nosniff',
      // With these two, browsers keep a clock that is fine enough to time one search.
      'Cross-Origin-Opener-Policy': 'same-origin',
      'Cross-Origin-Embedder-Policy': 'require-corp',
      ...headers,
    });
    response.end(body);
  });
  server.on('error', fail).listen(Number(values.port), '127.0.0.1', () => {
    const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
    console.log(`The explorer is at http://localhost:${port}/ until you press Ctrl+C`);
  });
}

await serve().catch(fail);
