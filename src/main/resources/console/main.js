// Joins the parts. Events only change what is known; drawing runs at its own pace, however fast they come.
import { get } from './api.js';
import { drawBalance, loadBalanceHistory, recordBalance } from './balance.js';
import { drawFeed, recordEvent } from './feed.js';
import { Lobby } from './lobby.js';
import { drawPause } from './pause.js';
import { Seats } from './seats.js';
import { drawSigning, refreshChallenge } from './signing.js';
import { drawStatus } from './status.js';
import { follow } from './stream.js';
import { drawTables, revealTable } from './tables.js';

const FRAME_MS = 200;
const SIDECAR_POLL_MS = 3000;
// The lobby is asked of the game server, which may limit our calls.
const LOBBY_POLL_MS = 15_000;

const seats = new Seats();
const lobby = new Lobby(showNewSeat);
let status = null;
let statusEvents = 0;
let offline = false;

function refreshSeats() {
  return seats.refresh(async () => {
    const [{ tables }, { decisions }] = await Promise.all([get('/tables'), get('/decisions')]);
    return { tables, decisions };
  });
}

async function showNewSeat(tableId) {
  await refreshSeats();
  draw();
  revealTable(tableId);
}

function setStatus(next) {
  const entered = next.state !== status?.state;
  if (entered && status) recordEvent('status', next);
  status = next;
  recordBalance(next.balance);
  if (!entered) return;
  refreshServer();
  refreshSidecar();
}

async function refreshStatus() {
  const eventsBefore = statusEvents;
  const polled = await get('/status');
  if (statusEvents === eventsBefore) setStatus(polled);
}

/** Picks up what has no event: a seat that an agent took, a limit's use, a renewed challenge. */
async function refreshSidecar() {
  const challenge = status?.state === 'AWAITING_SIGNATURE' ? refreshChallenge() : null;
  // A failure needs no message of its own: the stream reports an outage, and the next poll tries again.
  await Promise.allSettled([refreshSeats(), refreshStatus(), challenge]);
}

async function refreshServer() {
  if (status?.state === 'READY') await Promise.all([lobby.refresh(), loadBalanceHistory()]);
}

function onEvent(name, data) {
  if (name === 'status') {
    statusEvents++;
    setStatus(data);
    return;
  }
  seats.apply(name, data);
  recordEvent(name, data);
  if (name === 'gap') refreshSidecar();
}

function draw() {
  drawStatus(status, offline);
  if (!status) return;
  drawPause(status);
  drawSigning(status);
  drawBalance(status.balance);
  drawTables(seats.tables, status.walletAddress);
  lobby.draw(seats.tables);
  drawFeed(status.walletAddress);
}

/** Waits between runs, so that slow work never piles up, and rests while nobody looks. */
async function repeat(work, pauseMs) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
    if (!document.hidden) await Promise.resolve().then(work).catch(reportError);
  }
}

const whileOnline = (work) => () => status && !offline && work();

follow({
  onEvent,
  onOpen: () => {
    offline = false;
  },
  onDrop: () => {
    offline = true;
  },
});
repeat(draw, FRAME_MS);
repeat(whileOnline(refreshSidecar), SIDECAR_POLL_MS);
repeat(whileOnline(refreshServer), LOBBY_POLL_MS);
