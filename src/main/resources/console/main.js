// Joins the parts. Polling only changes what is known; drawing runs at its own pace, however fast play is.
import { CompareView } from './books/compare.js';
import { Overview } from './books/overview.js';
import { ReplayView } from './books/replay.js';
import { RoundsView } from './books/rounds.js';
import { LostSeats } from './frame/lost-seats.js';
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
const rounds = new RoundsView();
const lostSeats = new LostSeats(seats);
const router = new Router({ overview, tables: lobby, rounds, round: new ReplayView(), compare: new CompareView() });
const searches = [overview.refusals, lostSeats.departures];

const watcher = new Watcher(seats, {
  onEntry(entry) {
    for (const follower of [feed, overview, rounds, ...searches]) follower.add(entry);
  },
  onGap() {
    for (const search of searches) search.missedEntries();
  },
  // What was refused before may be allowed now.
  onChange: clearRefusals,
});

function draw() {
  const { status, outage } = watcher;
  drawStatus(status, outage);
  if (!status) return;
  drawPause(status, outage);
  lostSeats.draw(status);
  drawSigning(status);
  tables.draw(router.name === 'tables');
  if (router.name === 'tables') feed.draw();
  router.view.draw?.(status, outage);
}

async function refresh() {
  const { status, outage } = watcher;
  if (!status || outage) return;
  await Promise.all([
    refreshChallenge(status),
    router.view.refresh(status),
    lostSeats.departures.refresh(status.walletAddress),
  ]);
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
