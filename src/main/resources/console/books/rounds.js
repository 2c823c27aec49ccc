// The list of past rounds. Its filters and its page are in the URL. Its rows never move by themselves: they are kept
// with the browser's history entry, so that Back and a reload find them as they were, and a line says when they are old.
import { netOf } from '../games/parts.js';
import { get, path, query, request } from '../lib/api.js';
import { gameName, learnGames } from '../lib/catalog.js';
import { attempt, byId, el, fill, grid, hint, say, setText } from '../lib/dom.js';
import { parse, stringify } from '../lib/json.js';
import { amount, clip, clock, moment } from '../lib/words.js';
import { asked, RoundFilter } from './round-filter.js';

const PAGE = 50;
const SOON_MS = 1500;
/** The server's transactions correct a net with no entry in the history. */
const MOST_AGE_MS = 15_000;

const refusal = byId('rounds-error');
const idsOf = (page) => page.rounds.map((round) => round.roundId).join();

export class RoundsView {
  #filter = new RoundFilter((parameters) => {
    location.hash = `#/rounds${query(parameters)}`;
  });
  /** `{parameters, cursors, page, isOld, isAsking, checkedAt}`. `cursors` has the `before` of each page up to this one. */
  #list;
  /** The books may be a moment behind the history, so they are asked again a little after a round's end. */
  #lastEndAt = -Infinity;

  constructor() {
    byId('rounds-refresh').onclick = async () => {
      await this.#load({ replaces: true });
      if (byId('rounds').getBoundingClientRect().top < 0) scrollTo(0, 0);
    };
    byId('rounds-csv').onclick = ({ target }) => attempt(target, refusal, () => this.#download());
  }

  add({ type }) {
    if (type === 'result' || type === 'table_left') this.#lastEndAt = performance.now();
  }

  open(parameters, { isFirstView }) {
    const page = history.state?.page ? parse(history.state.page) : null;
    const cursors = parameters.before?.split(' ') ?? [];
    const hasTurned = this.#list && !page && parameters.before !== this.#list.parameters.before;
    this.#list = { parameters, cursors, page, isOld: false, isReloaded: isFirstView, checkedAt: -Infinity };
    this.#filter.show(parameters);
    if (page) {
      this.#draw();
      byId('rounds').querySelector('a[aria-current]')?.focus({ preventScroll: true });
      return;
    }
    if (hasTurned) {
      scrollTo(0, 0);
      byId('rounds-view').focus({ preventScroll: true });
    }
    this.#load({ replaces: true });
  }

  async refresh() {
    const { page, isOld, isAsking, checkedAt, isRefused } = this.#list;
    const mayChange =
      !page ||
      page.rounds.some((round) => round.netSource === 'estimate') ||
      (!isOld && this.#lastEndAt > checkedAt - SOON_MS);
    const isDue = !isAsking && !isRefused && performance.now() - checkedAt > (mayChange ? SOON_MS : MOST_AGE_MS);
    await Promise.all([isDue && this.#load({ replaces: !page }), this.#filter.loadAgents()]);
  }

  async #load({ replaces }) {
    const list = this.#list;
    const isShown = () => list === this.#list && !byId('rounds-view').hidden;
    list.isAsking = true;
    try {
      const read = await get(
        `/rounds${query({ ...asked(list.parameters), before: list.cursors.at(-1), limit: PAGE })}`,
      );
      await learnGames(read.rounds.map((round) => round.gameType));
      // A reload at the top of the page asks for the newest rounds, and has no place to lose.
      const hasNoPlace = list.page?.rounds.length === 0 || (list.isReloaded && scrollY === 0);
      if (isShown()) this.#take(read, replaces || hasNoPlace);
    } catch (error) {
      list.isRefused = error.status < 500;
      if (!isShown() || !replaces) return;
      say(refusal, error.message);
      if (!list.page) for (const id of ['rounds', 'rounds-pages', 'rounds-state']) byId(id).replaceChildren();
    } finally {
      Object.assign(list, { isAsking: false, isReloaded: false, checkedAt: performance.now() });
    }
  }

  #take(read, replaces) {
    const list = this.#list;
    list.isOld = !replaces && idsOf(read) !== idsOf(list.page);
    const corrected = (round) => read.rounds.find((each) => each.roundId === round.roundId) ?? round;
    list.page = list.isOld ? { ...list.page, rounds: list.page.rounds.map(corrected) } : { ...read, at: Date.now() };
    history.replaceState({ ...history.state, page: stringify(list.page) }, '');
    this.#filter.offer(read.rounds.map((round) => round.agent));
    if (replaces) say(refusal, null);
    this.#draw();
  }

  #row({ roundId, endedAt, gameType, tableId, agent, staked, net, netSource, state }) {
    const remark = state === 'abandoned' ? ' left early' : netSource === 'estimate' ? ' by estimate' : '';
    const link = {
      href: path`#/rounds/${roundId}`,
      ariaCurrent: roundId === history.state?.opened ? 'true' : null,
      onclick: () => history.replaceState({ ...history.state, opened: roundId }, ''),
    };
    return [
      el('a', link, moment(endedAt)),
      el('span', {}, netOf(net), hint(remark)),
      gameName(gameType),
      amount(staked),
      el('bdi.long-name', {}, clip(agent ?? '–')),
      el('code.long-name', {}, clip(tableId)),
    ];
  }

  #draw() {
    const { parameters, cursors, page, isOld } = this.#list;
    const rows = page.rounds.map((round) => this.#row(round));
    const table = grid('Rounds', ['Ended', 'Net', 'Game', 'Staked', 'Agent', 'Table'], rows);
    fill(byId('rounds'), rows.length > 0 ? table : el('p.empty', {}, 'No round fits.'));
    const link = (text, to) => el('a', { href: `#/rounds${query({ ...parameters, before: to.join(' ') })}` }, text);
    const links = [
      cursors.length > 1 && link('First page', []),
      cursors.length > 0 && link('Previous page', cursors.slice(0, -1)),
      page.next && link('Next page', [...cursors, page.next]),
    ];
    fill(byId('rounds-pages'), el('div.row', {}, ...links.map((each) => each || null)));
    const first = cursors.length * PAGE;
    const place = rows.length > 0 ? `Rounds ${amount(first + 1)} to ${amount(first + rows.length)}` : '';
    setText(byId('rounds-state'), isOld ? `This list is out of date since ${clock(page.at)}.` : place);
    byId('rounds-state').className = isOld ? 'warn' : 'hint';
    byId('rounds-refresh').classList.toggle('primary', isOld);
  }

  /** A plain link could not carry the token. */
  async #download() {
    const response = await request(`/rounds${query(asked(this.#filter.read()))}`, {
      headers: { Accept: 'text/csv' },
      priority: 'low',
    });
    const href = URL.createObjectURL(await response.blob());
    el('a', { href, download: 'rounds.csv' }).click();
    URL.revokeObjectURL(href);
  }
}
