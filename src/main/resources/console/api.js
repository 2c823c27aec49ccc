// Calls the sidecar's public API.
import { parse, stringify } from './json.js';
import { currentToken, replaceToken } from './token.js';

/** A refusal by the sidecar. Any other error leaves it unknown whether the call arrived. */
export class Problem extends Error {
  constructor(status, { code, detail, errors } = {}) {
    super(detail ?? `The sidecar answered with status ${status}.`);
    Object.assign(this, { status, code, errors: errors ?? [] });
  }
}

/** A tag for paths: an id stays one segment, whatever it holds. */
export const path = (parts, ...ids) => String.raw(parts, ...ids.map(encodeURIComponent));

function unanswered(cause) {
  throw new Error('The sidecar did not answer. Check that it is running, then try again.', { cause });
}

async function problemOf(response) {
  return new Problem(response.status, await response.json().catch(() => undefined));
}

/** Resolves to a successful response. Asks for the API token when it is refused, unless the caller gave its own. */
export async function request(route, { token, headers, ...options } = {}) {
  for (;;) {
    const bearer = token ?? currentToken();
    const response = await fetch(`v1${route}`, {
      ...options,
      cache: 'no-store',
      headers: { ...headers, ...(bearer && { Authorization: `Bearer ${bearer}` }) },
    }).catch(unanswered);
    if (response.ok) return response;
    const problem = await problemOf(response);
    if (response.status !== 401 || token) throw problem;
    await replaceToken(bearer);
  }
}

async function read(response) {
  const text = await response.text().catch(unanswered);
  return text ? parse(text) : null;
}

export const get = async (route) => read(await request(route));

export async function post(route, body, { headers, token } = {}) {
  const json = body === undefined ? undefined : stringify(body);
  const allHeaders = { 'Content-Type': 'application/json', ...headers };
  return read(await request(route, { method: 'POST', body: json, headers: allHeaders, token }));
}
