// The latest history entries of one type: those that the watcher tells of, and those that a search finds before them.
import { getSlow, query } from '../lib/api.js';
import { sameAddress } from '../lib/players.js';
import { MAX_ENTRIES, remember } from '../play/entry-list.js';

/** A search may read the whole history. */
const BETWEEN_SEARCHES_MS = 20_000;

export class LatestEntries {
  /** Oldest first. It is a new array when a search has put entries in its middle. */
  entries = [];
  #filter;
  #found = [];
  #after;
  #wantsSearch = true;
  #nextSearch = 0;

  /** `filter` has the `type`, and any other parameter of the history. */
  constructor(filter) {
    this.#filter = filter;
  }

  /** The watcher may tell of an entry after a search has found it. */
  #isNew = (entry) => entry.at > (this.#found.at(-1)?.at ?? '');

  add(entry) {
    if (entry.type === this.#filter.type && this.#isNew(entry)) remember(this.entries, entry);
  }

  missedEntries() {
    this.#wantsSearch = true;
  }

  async refresh(wallet) {
    if (!this.#wantsSearch || performance.now() < this.#nextSearch) return;
    this.#wantsSearch = false;
    this.#nextSearch = Infinity;
    const route = `/history${query({ ...this.#filter, after: this.#after, limit: MAX_ENTRIES })}`;
    const page = await getSlow(route).catch(() => null);
    this.#nextSearch = performance.now() + BETWEEN_SEARCHES_MS;
    this.#wantsSearch ||= !page;
    if (!page) return;
    this.#after = page.last;
    const ours = page.entries.filter((entry) => sameAddress(entry.wallet, wallet)).reverse();
    if (ours.length === 0) return;
    this.#found = [...this.#found, ...ours].slice(-MAX_ENTRIES);
    this.entries = [...this.#found, ...this.entries.filter(this.#isNew)].slice(-MAX_ENTRIES);
  }
}
