// The money at a glance: the net, what is at stake, the limits and what they refused.
import { stateOf } from '../frame/status.js';
import { getSlow } from '../lib/api.js';
import { gameName, learnGames } from '../lib/catalog.js';
import { byId, el, facts, fill, say } from '../lib/dom.js';
import { isAddress, sameAddress, shortAddress } from '../lib/players.js';
import { amount, clip } from '../lib/words.js';
import { entryList, MAX_ENTRIES, remember } from '../play/entry-list.js';
import { drawChart } from './chart.js';
import { drawGroups, drawNet } from './figures.js';
import { drawLimits } from './limits.js';
import { Report } from './report.js';

/** As many as there are colours. */
const MAX_LINES = 7;
/** A search for refusals may read the whole history. */
const BETWEEN_SEARCHES_MS = 20_000;

function linesOf(report) {
  const isByGame = report.parameters.by === 'game';
  const line = (sums, index) => ({
    name:
      sums.key === null
        ? isByGame
          ? 'No known game'
          : 'No agent named'
        : isByGame
          ? gameName(sums.key)
          : clip(sums.key),
    sums,
    filter: sums.key !== null && { [isByGame ? 'gameType' : 'agent']: sums.key },
    colour: `series-${index}`,
  });
  const most = new Set(report.groups.toSorted((one, other) => other.rounds - one.rounds).slice(0, MAX_LINES));
  const lines = report.groups.filter((group) => most.has(group)).map(line);
  return lines.length === 1 ? lines : [{ name: 'All', sums: report, colour: 'total' }, ...lines];
}

function drawRunningNet(report) {
  if (!report || report.curve.length === 0) {
    const start = el('a', { href: '#/tables' }, 'Take a seat');
    fill(
      byId('chart'),
      el(
        'div.empty',
        {},
        report ? el('p', {}, 'No round has ended yet. ', start, ', or start an agent.') : 'Reading the books…',
      ),
    );
    byId('groups').replaceChildren();
    return;
  }
  const lines = linesOf(report);
  const cut =
    report.groups.length > MAX_LINES &&
    el('p.hint', {}, `The ${MAX_LINES} with the most rounds, of ${report.groups.length}.`);
  fill(byId('chart'), drawChart(lines));
  fill(byId('groups'), el('div', {}, drawGroups(report.parameters.by === 'game' ? 'Game' : 'Agent', lines), cut));
}

function drawAtStake({ atStake, balance }) {
  const wallet =
    balance === null ? 'The balance is not known yet.' : `The server puts the wallet's balance at ${amount(balance)}.`;
  return el(
    'div',
    {},
    el('p', {}, el('strong.figure', {}, amount(atStake))),
    el('p.hint', {}, 'Bet in rounds that have not ended.'),
    el('p.hint', {}, wallet),
  );
}

function drawConnection(status) {
  const { walletAddress, practice, stoppedBy } = status;
  return facts('dl.facts', [
    ['State', stateOf(status).meaning],
    ['Server', practice ? 'Practice house' : 'The one in the settings'],
    ['Wallet', isAddress(walletAddress) ? el('code', { title: walletAddress }, shortAddress(walletAddress)) : '–'],
    ['Play', stoppedBy ? el('strong.warn', {}, 'Stopped') : 'Allowed'],
  ]);
}

export class Overview {
  #today = new Report();
  #all = new Report();
  #refusals = [];
  #refusalList = entryList(byId('refusals'));
  #wantsPastRefusals = true;
  #nextSearch = 0;
  /** The time of the newest refusal that a search found. The watcher may tell of it afterwards. */
  #foundUpTo = '';
  #drawn;

  add(entry) {
    if (entry.type === 'action_refused' && entry.at > this.#foundUpTo) remember(this.#refusals, entry);
    if (entry.type !== 'result' && entry.type !== 'table_left') return;
    this.#today.roundEnded();
    this.#all.roundEnded();
  }

  missedEntries() {
    this.#wantsPastRefusals = true;
  }

  async refresh({ walletAddress }) {
    const shape = { by: byId('chart-by').value, include: 'curve' };
    const midnight = new Date(new Date().setHours(0, 0, 0, 0)).toISOString();
    await Promise.all([
      this.#today.refresh({ ...shape, from: midnight }),
      this.#all.refresh(shape),
      this.#loadPastRefusals(walletAddress),
    ]);
  }

  async #loadPastRefusals(wallet) {
    if (!this.#wantsPastRefusals || performance.now() < this.#nextSearch) return;
    this.#wantsPastRefusals = false;
    this.#nextSearch = Infinity;
    await learnGames([]);
    const page = await getSlow(`/history?type=action_refused&limit=${MAX_ENTRIES}`).catch(() => null);
    this.#nextSearch = performance.now() + BETWEEN_SEARCHES_MS;
    this.#wantsPastRefusals ||= !page;
    const found = (page?.entries ?? []).filter((entry) => sameAddress(entry.wallet, wallet)).reverse();
    if (found.length === 0) return;
    this.#foundUpTo = found.at(-1).at;
    const later = this.#refusals.filter((entry) => entry.at > this.#foundUpTo);
    this.#refusals = [...found, ...later].slice(-MAX_ENTRIES);
    this.#refusalList.keep([]);
    this.#refusalList.keep(this.#refusals);
  }

  draw(status) {
    const all = this.#all.value;
    say(byId('notice'), [status.notice, status.books.notice].filter(Boolean).join(' '));
    say(
      byId('report-note'),
      this.#all.error ??
        this.#today.error ??
        (all?.complete === false && 'The books are still catching up with the history.'),
    );
    fill(byId('today'), drawNet(this.#today.value));
    fill(byId('all'), drawNet(all));
    fill(byId('at-stake'), drawAtStake(status));
    fill(byId('limits'), drawLimits(status.limits));
    fill(byId('connection'), drawConnection(status));
    this.#refusalList.keep(this.#refusals);
    byId('no-refusals').hidden = this.#refusals.length > 0;
    const charted = byId('chart-period').value === 'today' ? this.#today.value : all;
    if (charted !== this.#drawn) drawRunningNet(charted);
    this.#drawn = charted;
  }
}
