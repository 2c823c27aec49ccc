// Follows the sidecar by short requests. A browser gives a host six connections, so six tabs that each held a
// stream would leave none for Pause.
import { get, query } from '../lib/api.js';
import { sameAddress, setWallet } from '../lib/players.js';

const PAGE = 600;
/** A poll that is further behind than this skips the rest, and reads the tables again. */
const MAX_PAGES = 5;
const SNAPSHOT_MS = 3000;
const TIMEOUT_MS = 12_000;

const ask = (route) => get(route, { timeoutMs: TIMEOUT_MS });

export class Watcher {
  status = null;
  /** Why the last poll failed, or null. */
  outage = null;
  #seats;
  #listener;
  #after;
  #snapshotAt = -Infinity;
  #standing;

  constructor(seats, listener) {
    this.#seats = seats;
    this.#listener = listener;
  }

  async poll() {
    try {
      this.status = await ask('/status');
      setWallet(this.status.walletAddress);
      this.#tellOfChange();
      await this.#catchUp();
      this.outage = null;
    } catch (error) {
      this.outage = error.message;
      this.#snapshotAt = -Infinity;
    }
    this.#tellOfChange();
  }

  /** Comes before the new status is drawn, so that what a person does in answer to it is not undone. */
  #tellOfChange() {
    const standing = [this.status?.state, this.status?.stops, this.outage].join();
    if (standing !== this.#standing) this.#listener.onChange();
    this.#standing = standing;
  }

  /** What is new since the last poll, newest first. The first poll has no place to go back to, and takes one page. */
  async #readHistory() {
    const page = (before) => ask(`/history${query({ after: this.#after, before, limit: PAGE })}`);
    const read = await page();
    for (let count = 1; count < MAX_PAGES && read.next !== null && this.#after !== undefined; count++) {
      const { entries, next } = await page(read.next);
      read.entries.push(...entries);
      read.next = next;
    }
    return read;
  }

  /** The snapshot is the newer of the two, and the next entries run on past it, so neither undoes the other. */
  async #catchUp() {
    const { entries, next, last } = await this.#readHistory();
    const isDue = next !== null || performance.now() - this.#snapshotAt > SNAPSHOT_MS;
    const snapshot = isDue ? await Promise.all([ask('/tables'), ask('/decisions')]) : null;
    const isGap = next !== null && this.#after !== undefined;
    if (isGap) this.#listener.onGap();
    this.#after = last;
    for (const entry of entries.reverse()) {
      if (!sameAddress(entry.wallet, this.status.walletAddress)) continue;
      this.#seats.apply(entry);
      this.#listener.onEntry(entry);
    }
    if (!snapshot) return;
    const heardOf = new Set(entries.map((entry) => entry.tableId));
    this.#seats.correct(snapshot[0].tables, snapshot[1].decisions, {
      lacksEntries: next !== null,
      mayLag: (tableId) => isGap && !heardOf.has(tableId),
    });
    this.#snapshotAt = performance.now();
  }
}
