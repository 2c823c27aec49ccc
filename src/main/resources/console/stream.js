// Follows /v1/events. EventSource cannot send a token in a header, so the stream is read with fetch.
import { request } from './api.js';
import { parse } from './json.js';

const RETRY_MS = 1000;
// The sidecar sends a comment every 3 s.
const SILENCE_MS = 12_000;

async function* lines(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let partial = '';
  for (;;) {
    const silence = setTimeout(() => reader.cancel(), SILENCE_MS);
    const { done, value } = await reader.read().finally(() => clearTimeout(silence));
    if (done) return;
    const complete = (partial + value).split(/\r?\n/);
    partial = complete.pop();
    yield complete;
  }
}

async function* events(body) {
  let fields = new Map();
  for await (const batch of lines(body)) {
    for (const line of batch) {
      const colon = line.indexOf(':');
      if (colon > 0) fields.set(line.slice(0, colon), line.slice(colon + 1).trimStart());
      if (line !== '') continue;
      if (fields.has('data'))
        yield { id: fields.get('id'), name: fields.get('event'), data: parse(fields.get('data')) };
      fields = new Map();
    }
  }
}

/** Never ends: a broken stream is opened again from the last event seen. */
export async function follow({ onOpen, onEvent, onDrop }) {
  let lastId;
  for (;;) {
    const connection = new AbortController();
    try {
      const headers = lastId ? { 'Last-Event-ID': lastId } : {};
      const response = await request('/events', { headers, signal: connection.signal });
      onOpen();
      for await (const { id, name, data } of events(response.body)) {
        lastId = id ?? lastId;
        onEvent(name, data);
      }
    } catch (error) {
      console.info('The event stream broke:', error);
    }
    connection.abort();
    onDrop();
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
