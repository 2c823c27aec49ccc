// Calls the sidecar's public API.
import { parse, stringify } from './json.js';
import { refusalText } from './refusals.js';
import { currentToken, replaceToken } from './token.js';

/** A refusal by the sidecar. Any other error leaves it unknown whether the call arrived. */
export class Problem extends Error {
  constructor(status, body) {
    super(body?.code ? refusalText(body) : `The sidecar answered with status ${status}.`);
    Object.assign(this, {
      status,
      code: body?.code,
      heldBy: body?.heldBy,
      expired: body?.expired,
      errors: body?.errors ?? [],
    });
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
  throw new Error('The sidecar did not answer. Check that it is running.', { cause });
}

async function read(response) {
  const text = await response.text().catch(unanswered);
  return text ? parse(text) : null;
}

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

export const get = async (route, options) => read(await request(route, options));

/** All tabs take turns at calls that can take seconds, so that these never hold every connection. */
export function getSlow(route, onTurn) {
  const call = () => {
    onTurn?.();
    return get(route, { priority: 'low' });
  };
  // A page that is neither on loopback nor on https has no locks.
  return navigator.locks ? navigator.locks.request('a2g-slow-call', call) : call();
}

export async function post(route, body, { headers, ...options } = {}) {
  const json = body === undefined ? undefined : stringify(body);
  const allHeaders = { 'Content-Type': 'application/json', ...headers };
  return read(await request(route, { ...options, method: 'POST', body: json, headers: allHeaders }));
}
