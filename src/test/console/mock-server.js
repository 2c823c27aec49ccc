// A small A2G server that says what a test tells it to. It hosts one invented game and checks no signature.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { WebSocketServer } from 'ws';

export const MARKUP = '<img src=x onerror="window.injected=1"><script>window.injected=1</script>';
export const OFFERS = [
  { type: 'rest' },
  { type: 'follow', callAmount: 12.5 },
  { type: 'stake', minAmount: 0.1, maxAmount: 40 },
  { type: 'plant', crops: ['oats', 'rye'] },
];

const GAME = 'harvest';
const action = (name, required = {}, optional = {}) => ({
  type: 'object',
  properties: { action: { const: name }, ...required, ...optional },
  required: ['action', ...Object.keys(required)],
  additionalProperties: false,
});
const ACTIONS = [
  action('rest'),
  action('follow'),
  action('stake', { amount: { type: 'number' } }),
  action(
    'plant',
    {
      crop: { enum: ['oats', 'rye', 'rice'] },
      rows: { type: 'array', items: { type: 'integer' } },
      watered: { type: 'boolean' },
    },
    { note: { type: 'string' }, fence: { type: 'object' }, depth: { type: 'integer' } },
  ),
];
const schema = (title, body) =>
  `## ${title} Schema\n\n\`\`\`json\n${JSON.stringify({ $schema: 'https://json-schema.org/draft/2020-12/schema', ...body })}\n\`\`\``;

const SPEC = `---
gameType: ${GAME}
version: 1.0.0
name: Harvest
gameModel: turn_based
defaultTimeoutAction: rest
schemaFormat: json-schema
---
## Rules

Sow **early**, and \`rest\` often. ${MARKUP}

[A link](javascript:window.injected=1) ![A picture](/picture.png)

1. Plough
   the field.
2. Sow.

| Crop | Pays |
|---|--:|
| oats | 2:1 |

${schema('State', { type: 'object' })}

${schema('Action', { oneOf: ACTIONS })}

${schema('Result', { type: 'object' })}
`;

export class MockServer {
  /** The text of each challenge so far, and how many milliseconds each of the next ones lasts. */
  challenges = [];
  challengeLives = [];
  /** The text of each submit_action, as it was on the wire. */
  #submitted = [];
  #rooms = [];
  #transactions = [];
  #socket;
  #address;
  #http = createServer((request, response) => this.#serve(request, response));
  /** Replies by path, which come before the usual ones. */
  otherReplies = {};

  async start() {
    new WebSocketServer({ server: this.#http }).on('connection', (socket) => this.#greet(socket));
    await once(this.#http.listen(0, '127.0.0.1'), 'listening');
    this.host = `127.0.0.1:${this.#http.address().port}`;
    this.url = `http://${this.host}`;
    return this;
  }

  stop() {
    this.#socket?.terminate();
    this.#http.close().closeAllConnections();
  }

  /** `"#1.5"` in a message becomes the number 1.5, with as many digits as it has. */
  say(type, fields) {
    const text = JSON.stringify({ type, messageId: randomUUID(), timestamp: Date.now(), ...fields });
    this.#socket.send(text.replace(/"#([\d.]+)"/g, '$1'));
  }

  book(tableId, type, amount) {
    this.#transactions.push({ txId: randomUUID(), type, amount, tableId, gameType: GAME, timestamp: Date.now() });
  }

  openTable(tableId = `field-${this.#rooms.length}`, gameType = GAME) {
    this.#rooms.push({ id: tableId, gameType, playerCount: 0, maxPlayers: 4, minBuyin: 10, maxBuyin: 90 });
    const say = (type, payload, fields) => this.say(type, { gameType, tableId, payload, ...fields });
    const ask =
      (type) =>
      (state, timeoutSeconds = 300) =>
        say(type, { availableActions: OFFERS, ...state }, { timeoutSeconds });
    const sent = () => this.#submitted.filter((text) => JSON.parse(text).tableId === tableId);
    const payloads = () => sent().map((text) => JSON.parse(text).payload);
    return { tableId, say, sent, payloads, turn: ask('game_action_request'), window: ask('betting_window_open') };
  }

  #session() {
    return { walletAddress: this.#address, sessionId: 'the-one-session', expiresAt: Date.now() + 86_400_000 };
  }

  #greet(socket) {
    this.#socket = socket;
    socket.on('error', () => socket.terminate());
    socket.on('message', (data) => {
      const { type, direction } = JSON.parse(data);
      if (type === 'authenticate') this.say('authenticated', { ...this.#session(), balance: 750, permissions: {} });
      if (type === 'heartbeat' && direction === 'ping') this.say('heartbeat', { direction: 'pong' });
      if (type === 'submit_action') this.#submitted.push(String(data));
    });
    const capabilities = { multiTable: true, provablyFair: false };
    this.say('hello', { serverId: 'mock', protocolVersion: '1.0', supportedGames: [GAME], capabilities });
  }

  #challenge(address) {
    this.#address = address;
    const nonce = randomUUID().replaceAll('-', '');
    const message = [
      `${this.host} wants you to sign in with your Ethereum account:\n${address}\n\nSign in to play\n`,
      `URI: ${this.url}\nVersion: 1\nChain ID: 1\nNonce: ${nonce}\nIssued At: ${new Date().toISOString()}`,
      ...this.challengeLives.splice(0, 1).map((life) => `Expiration Time: ${new Date(Date.now() + life).toJSON()}`),
    ].join('\n');
    this.challenges.push(message);
    return { message, nonce };
  }

  #serve(request, response) {
    const { pathname, searchParams } = new URL(request.url, this.url);
    const replies = {
      '/api/auth/challenge': () => this.#challenge(searchParams.get('address')),
      '/api/auth/verify': () => ({ token: randomUUID(), ...this.#session() }),
      '/api/games': () => ({ games: [{ gameType: GAME, name: `Harvest ${MARKUP}`, specVersion: '1.0.0' }] }),
      [`/api/games/${GAME}/spec`]: () => SPEC,
      '/api/lobby': () => ({ rooms: this.#rooms }),
      '/api/wallet/transactions': () => ({ transactions: this.#transactions, total: this.#transactions.length }),
      ...this.otherReplies,
    };
    const reply = replies[pathname]?.() ?? {};
    const isText = typeof reply === 'string';
    request.resume();
    response.writeHead(200, { 'Content-Type': isText ? 'text/markdown' : 'application/json', Connection: 'close' });
    response.end(isText ? reply : JSON.stringify(reply));
  }
}
