// Sends a person's answers, so that one whose reply was lost can be sent again without betting twice.
import { Problem, path, post } from '../lib/api.js';
import { stringify } from '../lib/json.js';

/** The sidecar may hold an action for 2 s, to read the server's transactions first. */
const TIMEOUT_MS = 4000;

// crypto.randomUUID is missing on plain HTTP away from loopback.
const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

/** The answer may have arrived, or not. */
export class InDoubt extends Error {
  constructor(cause) {
    super('The sidecar did not answer, so this may not have arrived. You can send it again: it counts once.', {
      cause,
    });
  }
}

export class Answers {
  /** Idempotency keys of bodies whose reply never came. */
  #keysInDoubt = new Map();

  constructor(decision) {
    this.decision = decision;
  }

  async #post(verb, body, headers) {
    try {
      await post(path`/decisions/${this.decision.decisionId}/${verb}`, body, { headers, timeoutMs: TIMEOUT_MS });
    } catch (error) {
      // A 5xx with no code comes from a proxy, which may have lost the sidecar's reply.
      const isRefusal = error instanceof Problem && (error.status < 500 || error.code);
      throw isRefusal ? error : new InDoubt(error);
    }
  }

  pass() {
    return this.#post('pass');
  }

  async send(response) {
    const body = stringify(response);
    const key = this.#keysInDoubt.get(body) ?? randomKey();
    this.#keysInDoubt.delete(body);
    try {
      await this.#post('action', response, { 'Idempotency-Key': key });
    } catch (error) {
      if (error instanceof InDoubt || error.status >= 500) this.#keysInDoubt.set(body, key);
      throw error;
    }
  }

  /** This response is known to have arrived, so the same again is a new bet. */
  confirm(response) {
    this.#keysInDoubt.delete(stringify(response));
  }
}
