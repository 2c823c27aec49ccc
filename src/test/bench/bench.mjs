// Times a turn's whole trip (server, sidecar, agent, sidecar, server), in turn with a bare relay in the sidecar's place.
// It needs Linux and Node.js 20, and no packages.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { get } from 'node:http';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { Server } from './server.mjs';

const USAGE = 'Usage: node src/test/bench/bench.mjs [--warmup SECONDS] [--rounds COUNT] -- COMMAND that starts the sidecar';
const RELAY = [process.execPath, fileURLToPath(new URL('relay.mjs', import.meta.url))];
const RELAY_WARM_UP_SECONDS = 5;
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
async function startAgent(port) {
  const bet = (id) => `POST /v1/decisions/${id}/action HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${BET.length}\r\n\r\n${BET}`;
  const open = () => connect({ port, host: '127.0.0.1', noDelay: true }).setEncoding('latin1');
  const free = [];
  const due = [];
  const dispatch = () => {
    while (free.length && due.length) free.pop().write(bet(due.shift()));
  };
  for (let count = 0; count < 32; count++) {
    const socket = open().on('data', (reply) => {
      if (!reply.startsWith('HTTP/1.1 202')) fail(`An action was refused: ${reply}`);
      free.push(socket);
      dispatch();
    });
    free.push(socket);
  }
  const [events] = await once(get(`http://127.0.0.1:${port}/v1/events`, { agent: false }), 'response');
  let partial = '';
  events.setEncoding('latin1').on('data', (chunk) => {
    const parts = (partial + chunk).split('\n\n');
    partial = parts.pop();
    due.push(...parts.flatMap((part) => part.match(/event: decision\ndata: {"decisionId":"([^"]+)"/)?.[1] ?? []));
    dispatch();
  });
}

/** Starts a program with a server, 1,000 tables and an agent of its own. */
async function launch(name, [command, ...commandArguments]) {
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
  const child = spawn(command, commandArguments, { env: { ...process.env, ...settings }, stdio: ['ignore', 'ignore', 'inherit'] });
  child.on('error', (error) => fail(`The ${name} did not start: ${error.message}`));
  child.on('exit', () => fail(`The ${name} exited.`));
  process.on('exit', () => {
    child.kill('SIGKILL');
    rmSync(state, { recursive: true, force: true, maxRetries: 5 });
  });
  while ((await call('/status').catch(() => undefined))?.state !== 'READY') {
    if (performance.now() - launched > 60_000) fail(`The ${name} was not ready in a minute.`);
    await sleep(25);
  }

  const about = (file) => readFileSync(`/proc/${child.pid}/${file}`, 'latin1');
  const program = {
    server,
    residentMiB: () => about('status').match(/VmRSS:\s+(\d+)/)[1] / 1024,
    cpuMicros: () => {
      const fields = about('stat').replace(/^.*\) /, '').split(' ');
      return (Number(fields[11]) + Number(fields[12])) * 10_000;
    },
    figures: {},
  };
  note(program, 'Start to READY, s', (performance.now() - launched) / 1000);
  note(program, 'Memory when idle, MiB', program.residentMiB());
  for (const tableId of TABLES) await call(`/tables/${tableId}/join`, 'POST');
  await startAgent(port);
  note(program, 'First 100 turns, p50, ms', (await measure(program, 2, { rate: 50 })).p50);
  return program;
}

/** `busy` tables each get their next turn as soon as they answer; else turns come at `rate` a second. */
async function measure({ server, cpuMicros }, seconds, { busy = 0, rate = 0 }) {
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
    if (elapsed() > seconds + 60) fail('A turn was not answered in a minute.');
    for (; turn < Math.min(elapsed(), seconds) * rate; turn++) {
      if (!askedAt.has(TABLES[turn % TABLES.length])) ask(TABLES[turn % TABLES.length]);
    }
  }
  const [perSecond, cpu] = [trips.length / elapsed(), (cpuMicros() - cpuBefore) / trips.length];
  return { perSecond, cpu, p50: quantile(trips, 0.5), p99: quantile(trips, 0.99) };
}

async function playRound(program) {
  const paced = await measure(program, 1, { rate: 1000 });
  note(program, 'At 1,000 turns a second, p50, ms', paced.p50);
  note(program, 'At 1,000 turns a second, p99, ms', paced.p99);
  for (const busy of [100, 1000]) {
    const { perSecond, cpu } = await measure(program, 1, { busy });
    note(program, `Decisions a second, ${busy} tables`, perSecond);
    note(program, `CPU for a decision, ${busy} tables, µs`, cpu);
  }
  note(program, 'Memory under load, MiB', program.residentMiB());
}

function note({ figures }, name, value) {
  figures[name] = [...(figures[name] ?? []), value];
}

function quantile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
}

function readArguments() {
  const options = { warmup: { type: 'string', default: '30' }, rounds: { type: 'string', default: '9' } };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const [warmup, rounds] = [Number(values.warmup), Number(values.rounds)];
    return positionals.length && warmup >= 0 && rounds >= 1 ? { warmup, rounds, command: positionals } : fail(USAGE);
  } catch {
    return fail(USAGE);
  }
}

const { warmup, rounds, command } = readArguments();
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
const relay = await launch('relay', RELAY);
const sidecar = await launch('sidecar', command);
await measure(relay, RELAY_WARM_UP_SECONDS, { busy: 100 });
await measure(sidecar, warmup, { busy: 100 });
// Each ratio is of two rounds that ran one after the other, since a machine's speed drifts.
for (let round = 0; round < rounds; round++) {
  await playRound(sidecar);
  await playRound(relay);
}

const printRow = (name, cells) => console.log(name.padEnd(38) + cells.map((cell) => cell.padStart(9)).join(''));
printRow('', ['Sidecar', 'Relay', 'Ratio']);
for (const [name, ours] of Object.entries(sidecar.figures)) {
  const theirs = relay.figures[name];
  const medians = [ours, theirs, ours.map((value, round) => value / theirs[round])].map((values) => quantile(values, 0.5));
  printRow(name, medians.map((median) => median.toFixed(median < 10 ? 2 : 0)));
}
process.exit(0);
