// The server's tables, each with its rules and a way to join.
import { showRules } from '../frame/rules.js';
import { get, Problem, path, post } from '../lib/api.js';
import { gameName, learnGames } from '../lib/catalog.js';
import { attempt, button, byId, el, KeyedViews, onSubmit, refusalLine, say, setText } from '../lib/dom.js';
import { isNumber, typedNumber } from '../lib/json.js';
import { clip, range } from '../lib/words.js';

const MAX_ROOMS_SHOWN = 50;
// The lobby is asked of the game server, which may limit our calls.
const POLL_MS = 15_000;
const RETRY_MS = 2000;

class RoomView {
  #name = el('h3');
  #facts = el('span');
  #bounds = el('span.hint');
  #seated = el('span.badge.good', {}, 'Seated');
  #form;

  constructor({ tableId, gameType, minBuyin }, onJoin) {
    const refusal = refusalLine();
    const buyIn = el('input', { inputMode: 'decimal', autocomplete: 'off', value: isNumber(minBuyin) ? minBuyin : '' });
    const field = el('label.field', {}, el('span', {}, 'Buy-in ', this.#bounds), buyIn);
    const join = async () => {
      const body = buyIn.value.trim() === '' ? {} : { buyIn: typedNumber(buyIn.value, 'The buy-in') };
      await post(path`/tables/${tableId}/join`, body);
      onJoin(tableId);
    };
    const submit = el('button', { type: 'submit' }, 'Join');
    this.#form = onSubmit(el('form.row', {}, field, submit), () => attempt(submit, refusal, join));
    const about = el('p.hint', {}, el('code', {}, clip(tableId)), this.#facts);
    const rules = button('button.quiet', 'Rules', () => showRules(gameType));
    const heading = el('div.heading', {}, el('div', {}, this.#name, about), el('div.row', {}, this.#seated, rules));
    this.element = el('li.room', { ariaLabel: `Room ${clip(tableId)}` }, heading, this.#form, refusal);
  }

  draw({ gameType, playerCount, maxPlayers, minBuyin, maxBuyin }, seated) {
    setText(this.#name, gameName(gameType));
    setText(
      this.#facts,
      !seated && isNumber(playerCount) && isNumber(maxPlayers) ? ` · ${playerCount} of ${maxPlayers} seats taken` : '',
    );
    setText(this.#bounds, range(minBuyin, maxBuyin));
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

  constructor(seats, onJoin) {
    this.#seats = seats;
    this.#list = new KeyedViews(byId('lobby'), (tableId) => new RoomView(this.#rooms.get(tableId), onJoin));
  }

  open() {
    this.#nextPoll = 0;
  }

  async refresh({ state }) {
    if (state !== 'READY') this.#nextPoll = 0;
    if (state !== 'READY' || performance.now() < this.#nextPoll) return;
    this.#nextPoll = performance.now() + POLL_MS;
    try {
      const { tables } = await get('/lobby');
      this.#rooms = new Map(tables.map((room) => [room.tableId, room]));
      this.#note = tables.length === 0 ? 'The server has no open table.' : null;
      await learnGames(tables.map((room) => room.gameType));
    } catch (error) {
      this.#note = error.message;
      // A call that the sidecar never answered has cost the game server nothing.
      if (!(error instanceof Problem)) this.#nextPoll = performance.now() + RETRY_MS;
    }
  }

  draw() {
    const ourTables = this.#seats.tables;
    const sought = byId('lobby-filter').value.trim().toLowerCase();
    const matches = ({ tableId, gameType }) =>
      `${tableId} ${gameType} ${gameName(gameType)}`.toLowerCase().includes(sought);
    const rooms = [...this.#rooms.values()];
    const found = sought ? rooms.filter(matches) : rooms;
    this.#list.keep(found.slice(0, MAX_ROOMS_SHOWN).map((room) => room.tableId));
    for (const [tableId, view] of this.#list.views) view.draw(this.#rooms.get(tableId), ourTables.has(tableId));
    const shown = this.#list.views.size;
    say(
      byId('lobby-note'),
      this.#note ?? (shown < rooms.length ? `Showing ${shown} of ${rooms.length} tables.` : null),
    );
  }
}
