// The money at a glance: the net, what is at stake, the limits and what they refused.
import { LatestEntries } from '../frame/latest-entries.js';
import { stateOf } from '../frame/status.js';
import { playState } from '../frame/stops.js';
import { gameTypes, learnGames } from '../lib/catalog.js';
import { byId, el, facts, fill, hint, KeyedViews, say } from '../lib/dom.js';
import { isAddress, shortAddress } from '../lib/players.js';
import { amount, clip } from '../lib/words.js';
import { entryList } from '../play/entry-list.js';
import { drawNet } from './figures.js';
import { drawLimits } from './limits.js';
import { GamePrices } from './prices.js';
import { Report } from './report.js';
import { RunningNet } from './running-net.js';

const NONE_TODAY = 'No round has ended today.';
const NONE_EVER = 'No round has ended yet.';
/** The list of games is asked of the game server, which may limit our calls. */
const BETWEEN_GAME_LISTS_MS = 20_000;

function drawAtStake({ atStake, atTables, balance }) {
  const chips = atTables === null ? 'The chips at tables are not known.' : `${amount(atTables)} in chips at tables.`;
  const wallet =
    balance === null ? 'The balance is not known yet.' : `The server puts the wallet's balance at ${amount(balance)}.`;
  return el(
    'div',
    {},
    el('p', {}, el('strong.figure', {}, amount(atStake))),
    ...['Bet in rounds that have not ended.', chips, wallet].map((text) => el('p.hint', {}, text)),
  );
}

function drawConnection(status, outage) {
  const { walletAddress, practice, serverId } = status;
  const play = playState(status, outage);
  return facts('dl.facts', [
    ['Play', el(`strong.${play.tone}`, {}, play.text)],
    ['State', outage ? 'The sidecar does not answer' : stateOf(status).meaning],
    [
      'Server',
      serverId === null ? hint('not reached yet') : el('bdi', {}, clip(serverId, 80)),
      practice && el('p.hint', {}, 'play money'),
    ],
    ['Wallet', isAddress(walletAddress) ? el('code', { title: walletAddress }, shortAddress(walletAddress)) : '–'],
  ]);
}

export class Overview {
  refusals = new LatestEntries({ type: 'action_refused' });
  #today = new Report();
  #all = new Report();
  #runningNet = new RunningNet();
  #prices = new KeyedViews(byId('prices'), (gameType) => new GamePrices(gameType));
  #refusalList = entryList(byId('refusals'));
  #listed;
  #nextGameList = 0;

  add(entry) {
    if (entry.type !== 'result' && entry.type !== 'table_left') return;
    this.#today.roundEnded();
    this.#all.roundEnded();
  }

  async refresh({ state, walletAddress }) {
    if (state === 'READY' && performance.now() >= this.#nextGameList) {
      this.#nextGameList = performance.now() + BETWEEN_GAME_LISTS_MS;
      await learnGames([]);
    }
    const shape = { by: byId('chart-by').value, include: 'curve' };
    const midnight = new Date(new Date().setHours(0, 0, 0, 0)).toISOString();
    await Promise.all([
      this.#today.refresh({ ...shape, from: midnight }),
      this.#all.refresh(shape),
      this.refusals.refresh(walletAddress),
    ]);
  }

  draw(status, outage) {
    const all = this.#all.value;
    say(byId('notice'), status.notice);
    say(byId('books-notice'), status.books.notice && `About the books: ${status.books.notice}`);
    say(
      byId('report-note'),
      this.#all.error ??
        this.#today.error ??
        (all?.complete === false ? 'The books are still catching up with the history.' : null),
    );
    fill(byId('today'), drawNet(this.#today.value, NONE_TODAY));
    fill(byId('all'), drawNet(all, NONE_EVER));
    fill(byId('at-stake'), drawAtStake(status));
    fill(byId('limits'), drawLimits(status));
    fill(byId('connection'), drawConnection(status, outage));
    if (byId('chart-period').value === 'today') this.#runningNet.draw(this.#today.value, NONE_TODAY);
    else this.#runningNet.draw(all, NONE_EVER);
    this.#prices.keep([...status.supportedGames, ...gameTypes()]);
    for (const game of this.#prices.views.values()) game.draw();
    this.#drawRefusals();
  }

  #drawRefusals() {
    const { entries } = this.refusals;
    if (entries !== this.#listed) this.#refusalList.keep([]);
    this.#listed = entries;
    this.#refusalList.keep(entries);
    byId('no-refusals').hidden = entries.length > 0;
  }
}
