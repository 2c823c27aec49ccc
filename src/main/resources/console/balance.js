// The balance and its chart: the server's recent transactions, then what this page has seen.
import { get } from './api.js';
import { byId, setText } from './dom.js';
import { isNumber } from './json.js';
import { amount, clock } from './words.js';

const MAX_POINTS = 600;
const WIDTH = 600;
const HEIGHT = 100;
const MARGIN = 8;
const DAY_MS = 86_400_000;

/** `{time, balance}`, oldest first. */
let points = [];
let hasHistory = false;

export function recordBalance(balance) {
  if (!isNumber(balance) || String(balance) === String(points.at(-1)?.balance)) return;
  points.push({ time: Date.now(), balance });
  if (points.length > MAX_POINTS) thin();
}

/** Keeps the last point in each stretch of time, so that the chart still starts where it did. */
function thin() {
  const [first] = points;
  const stretch = (points.at(-1).time - first.time + 1) / (MAX_POINTS / 2);
  const slot = (point) => point && Math.floor((point.time - first.time) / stretch);
  points = points.filter((point, index) => index === 0 || slot(point) !== slot(points[index + 1]));
}

function timeOf(timestamp) {
  if (!isNumber(timestamp)) return Date.parse(timestamp);
  return timestamp < 1e11 ? timestamp * 1000 : Number(timestamp);
}

export async function loadBalanceHistory() {
  if (hasHistory) return;
  hasHistory = true;
  // The chart is still of use without its past, so a server that keeps none is no error.
  const reply = await get('/wallet/transactions?limit=200').catch(() => null);
  const firstSeen = points[0]?.time ?? Date.now();
  const past = (Array.isArray(reply?.transactions) ? reply.transactions : [])
    .slice(0, MAX_POINTS)
    .map((transaction) => ({ time: timeOf(transaction?.timestamp), balance: transaction?.balance }))
    .filter(({ time, balance }) => isNumber(balance) && time < firstSeen && time > firstSeen - DAY_MS)
    .reverse()
    .sort((one, other) => one.time - other.time);
  points = [...past, ...points];
}

export function drawBalance(balance) {
  setText(byId('balance'), isNumber(balance) ? amount(balance) : '–');
  if (points.length === 0) return;
  const low = points.reduce((least, point) => (+point.balance < +least.balance ? point : least)).balance;
  const high = points.reduce((most, point) => (+point.balance > +most.balance ? point : most)).balance;
  const start = points[0].time;
  const span = Math.max(Date.now() - start, 1);
  const x = (time) => (((time - start) / span) * WIDTH).toFixed(1);
  const share = (value) => (high - low > 0 ? (value - low) / (high - low) : 0.5);
  const y = (value) => (HEIGHT - MARGIN - share(value) * (HEIGHT - 2 * MARGIN)).toFixed(1);
  const steps = points.map((point) => `H${x(point.time)}V${y(point.balance)}`);
  const line = `M0 ${y(points[0].balance)}${steps.join('')}H${WIDTH}`;
  byId('chart-line').setAttribute('d', line);
  byId('chart-area').setAttribute('d', `${line}V${HEIGHT}H0Z`);
  setText(byId('balance-range'), low === high ? '' : `low ${amount(low)} · high ${amount(high)}`);
  setText(byId('chart-start'), clock(start));
}
