// A seat that a limit took leaves no trace in the status, so a banner tells of it until it is taken again or dismissed.
import { byId, setText } from '../lib/dom.js';
import { keptOnDevice } from '../lib/storage.js';
import { clip, counted, moment } from '../lib/words.js';
import { LatestEntries } from './latest-entries.js';
import { limitText } from './stops.js';

const DAY_MS = 86_400_000;

export class LostSeats {
  departures = new LatestEntries({ type: 'table_left', from: new Date(Date.now() - DAY_MS).toJSON() });
  #dismissedUpTo = keptOnDevice('a2g-lost-seats-dismissed');
  #seats;
  #latest;

  constructor(seats) {
    this.#seats = seats;
    byId('lost-seats-dismiss').onclick = () => this.#dismissedUpTo.set(this.#latest.at);
  }

  draw(status) {
    const { entries } = this.departures;
    const lastAt = new Map(entries.map((entry) => [entry.tableId, entry]));
    const lost = entries.filter(
      (entry) =>
        entry.reason === 'limit' &&
        entry === lastAt.get(entry.tableId) &&
        entry.at > (this.#dismissedUpTo.get() ?? '') &&
        !this.#seats.tables.has(entry.tableId),
    );
    byId('lost-seats').hidden = lost.length === 0;
    if (lost.length === 0) return;
    this.#latest = lost.at(-1);
    const { at, tableId, limit } = this.#latest;
    const others = lost.length > 1 ? ` Limits took ${counted(lost.length - 1, 'other seat')} before it.` : '';
    const cause = limit === 'maxTimeouts' ? ' Nobody answered its turns in time: check that the agent is running.' : '';
    setText(
      byId('lost-seats-text'),
      `${limitText(limit, status.limits)} took the seat at ${clip(tableId, 80)} on ${moment(at)}.${cause}${others}`,
    );
  }
}
