// Why a person's latest answers were not taken. Play moves on quickly, so each reason stays long enough to be read.
import { refusalLine, say } from '../lib/dom.js';

const READING_MS = 6000;
const MAX_SHOWN = 3;

export class RefusalList {
  element = refusalLine();
  #shown = [];
  #decisionId;

  #show(refusals) {
    this.#shown = refusals.slice(-MAX_SHOWN);
    say(this.element, this.#shown.map(({ text }) => text).join('\n'));
  }

  add(text) {
    const others = this.#shown.filter((each) => each.text !== text);
    this.#show([...others, { text, at: performance.now(), decisionId: this.#decisionId }]);
  }

  clear() {
    this.#show([]);
  }

  /** A reason also stays for as long as the decision during which it came. */
  draw(decision, now) {
    this.#decisionId = decision?.decisionId;
    const stays = ({ at, decisionId }) => now - at < READING_MS || (decision && decisionId === decision.decisionId);
    // The page hides every refusal when its cause may have gone.
    this.#show(this.element.hidden ? [] : this.#shown.filter(stays));
  }
}
