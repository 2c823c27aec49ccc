// The list of past rounds. Its filters and its page are in the URL.
import { netOf } from '../games/parts.js';
import { get, path, query, request } from '../lib/api.js';
import { gameName, gameTypes, learnGames } from '../lib/catalog.js';
import { attempt, byId, el, grid, hint, onSubmit, say } from '../lib/dom.js';
import { amount, clip, moment } from '../lib/words.js';

const PAGE = 50;
const FILTERS = ['sort', 'gameType', 'agent', 'tableId', 'first', 'last'];

const form = byId('rounds-filter');
const refusal = byId('rounds-error');

/** The start of a day on this device's calendar. */
function midnight(day, daysLater = 0) {
  const time = new Date(`${day}T00:00`);
  time.setDate(time.getDate() + daysLater);
  return time.toJSON();
}

const asked = ({ sort, gameType, agent, tableId, first, last }) => ({
  sort,
  gameType,
  agent,
  tableId,
  from: midnight(first),
  to: midnight(last, 1),
});

function row({ roundId, endedAt, gameType, tableId, agent, staked, net, netSource, state }) {
  const remark = state === 'abandoned' ? ' left early' : netSource === 'estimate' ? ' by estimate' : '';
  return [
    el('a', { href: path`#/rounds/${roundId}` }, moment(endedAt)),
    el('span', {}, netOf(net), hint(remark)),
    gameName(gameType),
    amount(staked),
    clip(agent ?? '–'),
    el('code', {}, clip(tableId)),
  ];
}

export class RoundsView {
  #parameters = {};
  #hasFailed = false;

  constructor() {
    const apply = () => {
      location.hash = `#/rounds${query(Object.fromEntries(new FormData(form)))}`;
    };
    onSubmit(form, apply).onchange = apply;
    byId('rounds-refresh').onclick = () => this.#load();
    byId('rounds-csv').onclick = ({ target }) => attempt(target, refusal, () => this.#download());
  }

  open(parameters) {
    this.#parameters = parameters;
    this.#drawFilters();
    this.#load();
  }

  refresh() {
    if (this.#hasFailed) this.#load();
  }

  #drawFilters() {
    const types = new Set([...gameTypes(), this.#parameters.gameType].filter(Boolean));
    const options = [...types].map((type) => el('option', { value: type }, gameName(type)));
    form.elements.gameType.replaceChildren(el('option', { value: '' }, 'All games'), ...options);
    for (const name of FILTERS) {
      const control = form.elements[name];
      if (control.options || control !== document.activeElement) control.value = this.#parameters[name] ?? '';
    }
  }

  async #load() {
    const parameters = this.#parameters;
    this.#hasFailed = false;
    try {
      const page = await get(`/rounds${query({ ...asked(parameters), before: parameters.before, limit: PAGE })}`);
      await learnGames(page.rounds.map((round) => round.gameType));
      if (parameters === this.#parameters) this.#drawPage(page);
    } catch (error) {
      if (parameters !== this.#parameters) return;
      this.#hasFailed = !(error.status < 500);
      say(refusal, error.message);
      byId('rounds').replaceChildren();
    }
  }

  #drawPage({ rounds, next }) {
    const link = (text, before) =>
      el(
        'a',
        { href: `#/rounds${query({ ...this.#parameters, before })}`, onclick: () => byId('rounds-view').focus() },
        text,
      );
    const table = grid('Rounds', ['Ended', 'Net', 'Game', 'Staked', 'Agent', 'Table'], rounds.map(row));
    say(refusal, null);
    this.#drawFilters();
    byId('rounds').replaceChildren(rounds.length > 0 ? table : el('p.empty', {}, 'No round fits.'));
    byId('rounds-pages').replaceChildren(
      ...[this.#parameters.before && link('First page'), next && link('Next page', next)].filter(Boolean),
    );
  }

  /** A plain link could not carry the token. */
  async #download() {
    const response = await request(`/rounds${query(asked(this.#parameters))}`, {
      headers: { Accept: 'text/csv' },
      priority: 'low',
    });
    const href = URL.createObjectURL(await response.blob());
    el('a', { href, download: 'rounds.csv' }).click();
    URL.revokeObjectURL(href);
  }
}
