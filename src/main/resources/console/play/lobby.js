// The server's tables, each with its rules and a way to join.
import { showRules } from '../frame/rules.js';
import { get, Problem, path, post } from '../lib/api.js';
import { gameName, learnGames } from '../lib/catalog.js';
import { attempt, button, byId, el, errorText, KeyedViews, onSubmit, refusalLine, say, setText } from '../lib/dom.js';
import { isNumber, typedNumber } from '../lib/json.js';
import { amount, clip, range } from '../lib/words.js';

const MAX_ROOMS_SHOWN = 50;
// The lobby is asked of the game server, which may limit our calls.
const POLL_MS = 15_000;
const SOONEST_MS = 2000;

/** Unless someone refused it, a join that failed may still have bought in. */
function explainDoubt(error) {
  if (error.code && (error.code !== 'UPSTREAM_ERROR' || error.serverMessage)) throw error;
  throw new Error(`${errorText(error)} If the buy-in went through, the table will appear here.`, { cause: error });
}

class RoomView {
  #name = el('h3');
  #facts = el('span');
  #bounds = el('span.hint');
  #balance = el('p.hint.balance');
  #seated = el('span.badge.good', {}, 'Seated');
  #form;

  constructor({ tableId, gameType, minBuyin }, onJoin) {
    const refusal = refusalLine();
    const buyIn = el('input', { inputMode: 'decimal', autocomplete: 'off', value: isNumber(minBuyin) ? minBuyin : '' });
    const field = el('label.field', {}, el('span', {}, 'Buy-in ', this.#bounds), buyIn);
    const join = async () => {
      const body = buyIn.value.trim() === '' ? {} : { buyIn: typedNumber(buyIn.value, 'The buy-in') };
      if (body.buyIn < 0) throw new Error('The buy-in cannot be below 0.');
      await post(path`/tables/${tableId}/join`, body).catch(explainDoubt);
      onJoin(tableId);
    };
    const submit = el('button', { type: 'submit' }, 'Join');
    this.#form = onSubmit(el('form.row', {}, field, this.#balance, submit), () => attempt(submit, refusal, join));
    const about = el('p.hint', {}, el('code', {}, clip(tableId)), this.#facts);
    const rules = button('button.quiet', 'Rules', () => showRules(gameType));
    const heading = el('div.heading', {}, el('div', {}, this.#name, about), el('div.row', {}, this.#seated, rules));
    this.element = el('li.room', { ariaLabel: `Room ${clip(tableId)}` }, heading, this.#form, refusal);
  }

  draw({ gameType, playerCount, maxPlayers, minBuyin, maxBuyin }, seated, balance) {
    setText(this.#name, gameName(gameType));
    setText(
      this.#facts,
      !seated && isNumber(playerCount) && isNumber(maxPlayers) ? ` · ${playerCount} of ${maxPlayers} seats taken` : '',
    );
    setText(this.#bounds, range(minBuyin, maxBuyin));
    say(this.#balance, isNumber(balance) ? `Balance\n${amount(balance)}` : null);
    this.#seated.hidden = !seated;
    this.#form.hidden = seated;
  }
}

export class Lobby {
  #rooms = new Map();
  #note = 'The lobby opens once the sidecar is connected.';
  #list;
  #seats;
  #nextPoll = 0;
  #asked = { at: -Infinity };

  constructor(seats, onJoin) {
    this.#seats = seats;
    this.#list = new KeyedViews(byId('lobby'), (tableId) => new RoomView(this.#rooms.get(tableId), onJoin));
  }

  open() {
    this.#nextPoll = 0;
  }

  async refresh({ state }) {
    if (state !== 'READY') this.#nextPoll = 0;
    const now = performance.now();
    const { changes } = this.#seats;
    const isStale = changes !== this.#asked.changes && now >= this.#asked.at + SOONEST_MS;
    if (state !== 'READY' || (now < this.#nextPoll && !isStale)) return;
    const asked = { at: now, changes };
    this.#asked = asked;
    this.#nextPoll = now + POLL_MS;
    try {
      const { tables } = await get('/lobby');
      if (asked !== this.#asked) return;
      this.#rooms = new Map(tables.map((room) => [room.tableId, room]));
      this.#note = tables.length === 0 ? 'The server has no open table.' : null;
      await learnGames(tables.map((room) => room.gameType));
    } catch (error) {
      if (asked !== this.#asked) return;
      this.#note = errorText(error);
      // A call that the sidecar never answered has cost the game server nothing.
      if (!(error instanceof Problem)) this.#nextPoll = performance.now() + SOONEST_MS;
    }
  }

  draw({ balance }) {
    const sought = byId('lobby-filter').value.trim().toLowerCase();
    const matches = ({ tableId, gameType }) =>
      `${tableId} ${gameType} ${gameName(gameType)}`.toLowerCase().includes(sought);
    const rooms = [...this.#rooms.values()];
    const found = sought ? rooms.filter(matches) : rooms;
    this.#list.keep(found.slice(0, MAX_ROOMS_SHOWN).map((room) => room.tableId));
    for (const [tableId, view] of this.#list.views)
      view.draw(this.#rooms.get(tableId), this.#seats.tables.has(tableId), balance);
    const shown = this.#list.views.size;
    say(
      byId('lobby-note'),
      this.#note ?? (shown < rooms.length ? `Showing ${shown} of ${rooms.length} tables.` : null),
    );
  }
}
