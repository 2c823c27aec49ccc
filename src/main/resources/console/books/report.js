// One report of the books, asked for again when a round has ended. A slow one is asked for less often.
import { getSlow, query } from '../lib/api.js';

const LEAST_PAUSE_MS = 1000;
/** A report of a million rounds takes a core for seconds, which the tables need more. */
const PAUSE_PER_TIME_TAKEN = 10;
/** The server's transactions correct a net with no entry in the history. */
const MOST_AGE_MS = 15_000;

export class Report {
  value = null;
  error = null;
  #route;
  #isAsking = false;
  #isStale = true;
  #askedAt = 0;
  #notBefore = 0;

  roundEnded() {
    this.#isStale = true;
  }

  async refresh(parameters) {
    const route = `/report${query(parameters)}`;
    let started = performance.now();
    const isDue = started >= this.#notBefore && (this.#isStale || started - this.#askedAt > MOST_AGE_MS);
    if (this.#isAsking || (route === this.#route && !isDue)) return;
    this.#isAsking = true;
    this.#isStale = false;
    try {
      // The wait behind other slow calls is no part of this report's cost.
      const report = await getSlow(route, () => {
        started = performance.now();
      });
      this.value = { ...report, parameters };
      this.error = null;
    } catch (error) {
      this.error = error.message;
      if (this.value?.parameters.from !== parameters.from) this.value = null;
    }
    this.#isStale ||= this.error !== null || !this.value.complete || this.value.estimatedRounds > 0;
    this.#route = route;
    this.#isAsking = false;
    this.#askedAt = performance.now();
    this.#notBefore = this.#askedAt + Math.max(LEAST_PAUSE_MS, (this.#askedAt - started) * PAUSE_PER_TIME_TAKEN);
  }
}
