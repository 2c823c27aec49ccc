// Times a turn's whole trip: server, sidecar, agent, sidecar, server. Needs Linux and Node.js 20, and no packages.
// Usage: node src/test/bench/bench.mjs COMMAND [ARGUMENT...], where the command starts the sidecar.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Server } from './server.mjs';

const WARM_UP_SECONDS = 20;
const ROUNDS = 5;
const TABLES = Array.from({ length: 1000 }, (_, number) => `table-${number}`);
const BET = '{"action":"bet","amount":25.5}';

function fail(message) {
  console.error(message);
  process.exit(1);
}

async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** Reads the event stream, and bets on each decision over one of 32 kept connections. */
function startAgent(port) {
  const request = (line, body = '') => `${line} HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
  const open = () => connect({ port, host: '127.0.0.1', noDelay: true }).setEncoding('latin1');
  const free = [];
  const due = [];
  const dispatch = () => {
    while (free.length && due.length) free.pop().write(request(`POST /v1/decisions/${due.shift()}/action`, BET));
  };
  for (let count = 0; count < 32; count++) {
    const socket = open().on('data', (reply) => {
      if (!reply.startsWith('HTTP/1.1 202')) fail(`An action was refused: ${reply}`);
      free.push(socket);
      dispatch();
    });
    free.push(socket);
  }
  // The sidecar's chunks hold whole events, so their framing never falls inside the pattern.
  let partial = '';
  const events = open().on('data', (chunk) => {
    const parts = (partial + chunk).split('\n\n');
    partial = parts.pop();
    due.push(...parts.flatMap((part) => part.match(/event: decision\ndata: {"decisionId":"([^"]+)"/)?.[1] ?? []));
    dispatch();
  });
  events.write(request('GET /v1/events'));
}

const [command, ...commandArguments] = process.argv.slice(2);
if (!command) fail('Usage: node src/test/bench/bench.mjs java -jar target/a2g-sidecar.jar');
const server = await new Server(TABLES).start();
const port = await freePort();
const state = mkdtempSync(`${tmpdir()}/a2g-bench-`);
const settings = {
  A2G_SERVER_URL: server.url,
  A2G_PLAY_WITHOUT_LOSS_LIMIT: 'true',
  A2G_WALLET_PRIVATE_KEY: randomBytes(32).toString('hex'),
  A2G_STATE_DIR: state,
  SERVER_PORT: port,
  MANAGEMENT_SERVER_PORT: 0,
};
const call = (path, method) => fetch(`http://127.0.0.1:${port}/v1${path}`, { method }).then((reply) => reply.json());

const launched = performance.now();
const sidecar = spawn(command, commandArguments, { env: { ...process.env, ...settings }, stdio: ['ignore', 'ignore', 'inherit'] });
sidecar.on('exit', () => fail('The sidecar exited.'));
process.on('SIGINT', () => process.exit(1));
process.on('exit', () => {
  sidecar.kill('SIGKILL');
  rmSync(state, { recursive: true, force: true, maxRetries: 5 });
});
while ((await call('/status').catch(() => undefined))?.state !== 'READY') {
  if (performance.now() - launched > 60_000) fail('The sidecar was not ready in a minute.');
  await sleep(25);
}

const about = (file) => readFileSync(`/proc/${sidecar.pid}/${file}`, 'latin1');
const residentMiB = () => about('status').match(/VmRSS:\s+(\d+)/)[1] / 1024;
const cpuMicros = () => {
  const fields = about('stat').replace(/^.*\) /, '').split(' ');
  return (Number(fields[11]) + Number(fields[12])) * 10_000;
};
const figures = { 'Ready, s': [(performance.now() - launched) / 1000], 'Memory when idle, MiB': [residentMiB()] };

/** `busy` tables each get their next turn as soon as they answer; else turns come at `rate` a second. */
async function measure(seconds, { busy = 0, rate = 0 }) {
  const askedAt = new Map();
  const trips = [];
  const ask = (tableId) => {
    askedAt.set(tableId, performance.now());
    server.ask(tableId);
  };
  const [start, cpuBefore] = [performance.now(), cpuMicros()];
  const elapsed = () => (performance.now() - start) / 1000;
  server.onAction = (tableId, { action }) => {
    if (action !== 'bet') fail('A turn timed out.');
    trips.push(performance.now() - askedAt.get(tableId));
    askedAt.delete(tableId);
    if (busy && elapsed() < seconds) ask(tableId);
  };
  for (const tableId of TABLES.slice(0, busy)) ask(tableId);
  for (let turn = 0; elapsed() < seconds || askedAt.size; await sleep(busy ? 20 : 1)) {
    for (; turn < Math.min(elapsed(), seconds) * rate; turn++) {
      if (!askedAt.has(TABLES[turn % TABLES.length])) ask(TABLES[turn % TABLES.length]);
    }
  }
  const share = (part) => trips.toSorted((a, b) => a - b)[Math.floor(trips.length * part)];
  return { perSecond: trips.length / elapsed(), cpu: (cpuMicros() - cpuBefore) / trips.length, p50: share(0.5), p99: share(0.99) };
}

function note(name, value) {
  figures[name] = [...(figures[name] ?? []), value];
}

for (const tableId of TABLES) await call(`/tables/${tableId}/join`, 'POST');
startAgent(port);
note('First 100 turns, p50, ms', (await measure(2, { rate: 50 })).p50);
await measure(WARM_UP_SECONDS, { busy: 100 });
for (let round = 0; round < ROUNDS; round++) {
  const paced = await measure(2, { rate: 1000 });
  note('At 1,000 a second, p50, ms', paced.p50);
  note('At 1,000 a second, p99, ms', paced.p99);
  for (const busy of [100, 1000]) {
    const { perSecond, cpu } = await measure(1, { busy });
    note(`${busy} tables, decisions a second`, perSecond);
    note(`${busy} tables, CPU for each, µs`, cpu);
  }
  note('Memory under load, MiB', residentMiB());
}
for (const [name, values] of Object.entries(figures)) {
  const median = values.toSorted((a, b) => a - b)[values.length >> 1];
  console.log(name.padEnd(36), median.toFixed(median < 10 ? 2 : 0).padStart(8));
}
process.exit(0);
