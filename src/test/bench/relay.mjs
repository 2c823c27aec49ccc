// The benchmark's baseline: the least that carries a turn to an agent and its action back. It parses each message and checks
// that the action is offered. It has no sign-in, schemas, history, resume state, books, limits or metrics.
import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { readFrames, writeFrame } from './frames.mjs';

const { A2G_SERVER_URL, SERVER_PORT } = process.env;
const turns = new Map();
const streams = new Set();

const headers = { Connection: 'Upgrade', Upgrade: 'websocket', 'Sec-WebSocket-Key': randomBytes(16).toString('base64') };
const [, upstream, alreadyRead] = await once(get(A2G_SERVER_URL, { headers }), 'upgrade');
upstream.setNoDelay(true).unshift(alreadyRead);
readFrames(upstream, ({ type, gameType, tableId, timeoutSeconds, payload }) => {
  if (type !== 'game_action_request') return;
  const { availableActions, ...gameState } = payload;
  const decisionId = randomUUID();
  turns.set(decisionId, { gameType, tableId, availableActions });
  const decision = JSON.stringify({ decisionId, gameType, tableId, gameState, availableActions, timeoutSeconds });
  for (const stream of streams) stream.write(`event: decision\ndata: ${decision}\n\n`);
});

/** Gives the reply's status. */
function act(decisionId, payload) {
  const turn = turns.get(decisionId);
  if (!turn) return 404;
  if (!turn.availableActions.some((offer) => offer.type === payload.action)) return 422;
  turns.delete(decisionId);
  const { gameType, tableId } = turn;
  const message = { type: 'submit_action', messageId: randomUUID(), timestamp: Date.now(), gameType, tableId, payload };
  writeFrame(upstream, JSON.stringify(message), { masked: true });
  return 202;
}

createServer({ keepAliveTimeout: 0 }, (request, response) => {
  const [, , route, id] = request.url.split('/');
  if (route === 'events') {
    streams.add(response.on('close', () => streams.delete(response)));
    response.writeHead(200, { 'Content-Type': 'text/event-stream' }).flushHeaders();
    return;
  }
  let body = '';
  request.on('data', (chunk) => (body += chunk));
  request.on('end', () => {
    // The server deals to every table, so a join needs no more than the status does.
    response.statusCode = route === 'decisions' ? act(id, JSON.parse(body)) : 200;
    response.setHeader('Content-Type', 'application/json').end(route === 'status' ? '{"state":"READY"}' : '{}');
  });
}).listen(SERVER_PORT, '127.0.0.1');
