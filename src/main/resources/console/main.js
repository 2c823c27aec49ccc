// Joins the parts. Polling only changes what is known; drawing runs at its own pace, however fast play is.
import { Overview } from './books/overview.js';
import { ReplayView } from './books/replay.js';
import { RoundsView } from './books/rounds.js';
import { drawPause } from './frame/pause.js';
import { Router } from './frame/router.js';
import { drawSigning, refreshChallenge } from './frame/signing.js';
import { drawStatus } from './frame/status.js';
import { Watcher } from './frame/watcher.js';
import { clearRefusals, ignoreSecondClicks, sleep } from './lib/dom.js';
import { Feed } from './play/feed.js';
import { Lobby } from './play/lobby.js';
import { Seats } from './play/seats.js';
import { Tables } from './play/tables.js';

const FRAME_MS = 150;
const POLL_MS = 250;
const REFRESH_MS = 500;

const seats = new Seats();
const feed = new Feed();
const overview = new Overview();
const tables = new Tables(seats);
const lobby = new Lobby(seats, (tableId) => tables.reveal(tableId));
const router = new Router({ overview, tables: lobby, rounds: new RoundsView(), round: new ReplayView() });

const watcher = new Watcher(seats, {
  onEntry(entry) {
    feed.add(entry);
    overview.add(entry);
  },
  onGap: () => overview.missedEntries(),
  // What was refused before may be allowed now.
  onChange: clearRefusals,
});

function draw() {
  const { status, outage } = watcher;
  drawStatus(status, outage);
  if (!status) return;
  drawPause(status);
  drawSigning(status);
  tables.draw(router.name === 'tables');
  if (router.name === 'tables') feed.draw();
  router.view.draw?.(status);
}

async function refresh() {
  const { status, outage } = watcher;
  if (!status || outage) return;
  await Promise.all([refreshChallenge(status), router.view.refresh(status)]);
}

/** Waits between runs, so that slow work never piles up, and rests while nobody looks. */
async function repeat(work, pauseMs) {
  for (; ; await sleep(pauseMs)) {
    if (!document.hidden) await Promise.resolve().then(work).catch(reportError);
  }
}

ignoreSecondClicks();
repeat(() => watcher.poll(), POLL_MS);
repeat(draw, FRAME_MS);
// Not awaited, since a long report must not hold up the next view. Each view asks for one thing at a time.
repeat(() => void refresh().catch(reportError), REFRESH_MS);
