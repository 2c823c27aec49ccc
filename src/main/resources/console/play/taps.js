// The bets of one window: those in the history, and those that were tapped and are not in it yet.
import { sentActions } from '../games/scene.js';
import { stringify } from '../lib/json.js';
import { InDoubt } from './answers.js';

/** Whether the bet has all of these fields, with the same values. */
export const hasFields = (bet, fields) =>
  Object.entries(fields).every(([name, value]) => stringify(bet[name] ?? null) === stringify(value));

export class Taps {
  #answers;
  #unseen = new Set();
  #seenIds = new Set();
  #recorded = [];

  constructor(answers) {
    this.#answers = answers;
  }

  get bets() {
    return [...this.#recorded, ...[...this.#unseen].filter((tap) => !tap.isInDoubt).map((tap) => tap.bet)];
  }

  #take(isWanted) {
    const tap = [...this.#unseen].find(isWanted);
    this.#unseen.delete(tap);
    return tap;
  }

  /** Sends at once, so that a tap never waits for the one before it. */
  async send(bet) {
    this.#take((earlier) => earlier.isInDoubt && hasFields(earlier.bet, bet));
    const tap = { bet };
    this.#unseen.add(tap);
    try {
      await this.#answers.send(bet);
    } catch (error) {
      tap.isInDoubt = error instanceof InDoubt;
      if (tap.isInDoubt && !this.#unseen.has(tap)) return this.#answers.confirm(bet);
      if (!tap.isInDoubt) this.#unseen.delete(tap);
      throw error;
    }
  }

  read(scene) {
    const { decisionId } = this.#answers.decision;
    if (scene.lastDecision?.decisionId !== decisionId) return;
    const isOfWindow = (entry) => entry.type === 'action' && entry.decisionId === decisionId;
    for (const { actionId, action } of scene.actions.filter(isOfWindow)) {
      if (this.#seenIds.has(actionId)) continue;
      this.#seenIds.add(actionId);
      const tap = this.#take(({ bet }) => hasFields(action, bet));
      if (tap?.isInDoubt) this.#answers.confirm(tap.bet);
    }
    this.#recorded = sentActions(scene)
      .filter(isOfWindow)
      .map((entry) => entry.action);
  }
}
