// The least of an A2G server: it admits anyone, has one game, and sends a turn when told to.
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { readFrames, writeFrame } from './frames.mjs';

const strict = (properties) => ({ type: 'object', properties, required: Object.keys(properties), additionalProperties: false });
const list = (items) => ({ type: 'array', items });
const amount = { type: 'number', minimum: 0 };
const card = strict({ suit: { enum: ['clubs', 'diamonds', 'hearts', 'spades'] }, rank: { type: 'integer', minimum: 2, maximum: 14 } });
const seat = strict({ wallet: { type: 'string', pattern: '^0x[0-9a-f]{40}$' }, stack: amount, inPot: amount, folded: { type: 'boolean' } });
const SCHEMAS = {
  State: strict({ hand: list(card), board: list(card), pot: amount, seats: list(seat), availableActions: list({ type: 'object' }) }),
  Action: { oneOf: [strict({ action: { const: 'fold' } }), strict({ action: { const: 'bet' }, amount })] },
  Result: { type: 'object' },
};
const SPEC = [
  '---\n{gameType: bench, version: 1.0.0, gameModel: turn_based, defaultTimeoutAction: fold, schemaFormat: json-schema}\n---',
  ...Object.entries(SCHEMAS).map(([name, schema]) => `## ${name} Schema\n\n~~~\n${JSON.stringify(schema)}\n~~~`),
].join('\n\n');

const spades = (ranks) => ranks.map((rank) => ({ suit: 'spades', rank }));
/** About 1 KB. */
const STATE = JSON.stringify({
  hand: spades([12, 11]),
  board: spades([9, 8, 4, 3, 2]),
  pot: 212.75,
  seats: [...'abcdef'].map((digit) => ({ wallet: `0x${digit.repeat(40)}`, stack: 388.5, inPot: 35.25, folded: false })),
  availableActions: [{ type: 'fold' }, { type: 'bet', minAmount: 10, maxAmount: 300 }],
});

export class Server {
  /** Called with the table's id and the payload. */
  onAction = () => {};
  #socket;

  constructor(tableIds) {
    this.rooms = tableIds.map((id) => ({ id, gameType: 'bench' }));
  }

  async start() {
    this.http = createServer((request, response) => {
      const reply = this.#reply(new URL(request.url, this.url));
      response.end(typeof reply === 'string' ? reply : JSON.stringify(reply));
    });
    this.http.on('upgrade', (request, socket) => this.#accept(request, socket));
    await once(this.http.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.http.address().port}`;
    return this;
  }

  ask(tableId) {
    const envelope = `"type":"game_action_request","messageId":"${randomUUID()}","timestamp":${Date.now()}`;
    this.#send(`{${envelope},"gameType":"bench","tableId":"${tableId}","timeoutSeconds":30,"payload":${STATE}}`);
  }

  #reply({ pathname, searchParams, host, origin }) {
    if (pathname === '/api/auth/challenge') {
      const nonce = randomUUID().replaceAll('-', '');
      const head = `${host} wants you to sign in with your Ethereum account:\n${searchParams.get('address')}\n\n\n`;
      return { nonce, message: `${head}URI: ${origin}\nVersion: 1\nChain ID: 1\nNonce: ${nonce}\nIssued At: ${new Date().toISOString()}` };
    }
    if (pathname === '/api/auth/verify') return { token: randomUUID(), sessionId: randomUUID() };
    if (pathname.endsWith('/transactions')) return { transactions: [] };
    if (pathname === '/api/lobby') return { rooms: this.rooms };
    return pathname.endsWith('/spec') ? SPEC : {};
  }

  #accept(request, socket) {
    const key = createHash('sha1').update(`${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`);
    socket.write(`HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${key.digest('base64')}\r\n\r\n`);
    this.#socket = socket.setNoDelay(true).on('error', () => {});
    readFrames(socket, (message) => this.#receive(message));
    this.#send('{"type":"hello","protocolVersion":"1.0"}');
  }

  #receive({ type, tableId, payload }) {
    if (type === 'submit_action') this.onAction(tableId, payload);
    if (type === 'authenticate') this.#send('{"type":"authenticated","balance":1000}');
    if (type === 'balance_query') this.#send('{"type":"balance_response","balance":1000}');
  }

  #send(text) {
    writeFrame(this.#socket, text);
  }
}
