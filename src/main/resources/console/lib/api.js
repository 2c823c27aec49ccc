// Calls the sidecar's public API.
import { parse, stringify } from './json.js';
import { refusalText } from './refusals.js';
import { currentToken, replaceToken } from './token.js';

/** Longer than the sidecar waits for the game server in a join. */
const TIMEOUT_MS = 30_000;
const UNANSWERED = 'The sidecar did not answer. Check that it is running.';

/** A refusal by the sidecar. Any other error leaves it unknown whether the call arrived. */
export class Problem extends Error {
  constructor(status, body) {
    super(body?.code ? refusalText(body) : UNANSWERED);
    const { code, heldBy, expired, serverMessage, errors = [] } = body ?? {};
    Object.assign(this, { status, code, heldBy, expired, serverMessage, errors });
  }
}

/** A tag for paths: an id stays one segment, whatever it holds. */
export const path = (parts, ...ids) => String.raw(parts, ...ids.map(encodeURIComponent));

/** "?a=1", without the parameters that are blank. */
export function query(parameters) {
  const given = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null && value !== ''));
  return given.size > 0 ? `?${given}` : '';
}

function unanswered(cause) {
  throw new Error(UNANSWERED, { cause });
}

/** What is not JSON comes from a proxy. */
const read = (response) =>
  response
    .text()
    .then((text) => (text ? parse(text) : null))
    .catch(unanswered);

/** Resolves to a successful response. Asks for the API token when it is refused, unless the caller gave its own. */
export async function request(route, { token, headers, timeoutMs, ...options } = {}) {
  for (;;) {
    const bearer = token ?? currentToken();
    const response = await fetch(`v1${route}`, {
      ...options,
      cache: 'no-store',
      signal: timeoutMs && AbortSignal.timeout(timeoutMs),
      headers: { ...headers, ...(bearer && { Authorization: `Bearer ${bearer}` }) },
    }).catch(unanswered);
    if (response.ok) return response;
    const problem = new Problem(response.status, await read(response).catch(() => null));
    if (response.status !== 401 || token) throw problem;
    await replaceToken(bearer);
  }
}

const call = async (route, options) => read(await request(route, { timeoutMs: TIMEOUT_MS, ...options }));

export const get = call;

/** All tabs take turns at calls that can take seconds, so that these never hold every connection. */
export function getSlow(route, onTurn) {
  const ask = () => {
    onTurn?.();
    return get(route, { priority: 'low', timeoutMs: undefined });
  };
  // A page that is neither on loopback nor on https has no locks.
  return navigator.locks ? navigator.locks.request('a2g-slow-call', ask) : ask();
}

export async function post(route, body, { headers, ...options } = {}) {
  const json = body === undefined ? undefined : stringify(body);
  const allHeaders = { 'Content-Type': 'application/json', ...headers };
  return call(route, { ...options, method: 'POST', body: json, headers: allHeaders });
}
