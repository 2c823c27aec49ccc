// Sends a person's answers, so that one whose reply was lost can be sent again without betting twice.
import { Problem, path, post } from '../lib/api.js';
import { stringify } from '../lib/json.js';

// crypto.randomUUID is missing on plain HTTP away from loopback.
const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

export class Answers {
  /** Idempotency keys of bodies whose reply never came. */
  #keysInDoubt = new Map();

  constructor(decision) {
    this.decision = decision;
  }

  pass() {
    return post(path`/decisions/${this.decision.decisionId}/pass`);
  }

  async send(response) {
    const body = stringify(response);
    const key = this.#keysInDoubt.get(body) ?? randomKey();
    this.#keysInDoubt.delete(body);
    try {
      await post(path`/decisions/${this.decision.decisionId}/action`, response, {
        headers: { 'Idempotency-Key': key },
      });
    } catch (error) {
      // A 5xx may come from a proxy that lost the sidecar's reply.
      if (!(error instanceof Problem) || error.status >= 500) this.#keysInDoubt.set(body, key);
      throw error;
    }
  }
}
