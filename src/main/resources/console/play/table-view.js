// One table that we sit at, or have left.
import { showRules } from '../frame/rules.js';
import { SceneView } from '../games/scene-view.js';
import { gameName } from '../lib/catalog.js';
import { button, el, fill, say, setText } from '../lib/dom.js';
import { clip } from '../lib/words.js';
import { LastRound } from './last-round.js';
import { Leaving } from './leaving.js';
import { drawOurActions, Turn } from './turn.js';

export class TableView {
  #name = el('h3');
  #agent = el('span.badge', { hidden: true });
  #scene = new SceneView();
  #moves = el('div.moves');
  #last = new LastRound();
  #leaving;
  #table;

  turn = new Turn(() => {
    this.isPlayedByHand = true;
  });
  isPlayedByHand = false;

  constructor(tableId, onDismiss) {
    this.#leaving = new Leaving(onDismiss);
    const rules = button('button.quiet', 'Rules', () => showRules(this.#table.gameType));
    const title = el('div.title', {}, this.#name, el('code', {}, clip(tableId)), this.#agent);
    const header = el('header', {}, title, el('div.row', {}, rules, this.#leaving.button));
    this.element = el(
      'article.panel.table',
      { ariaLabel: `Table ${clip(tableId)}`, tabIndex: -1 },
      header,
      this.#leaving.element,
      el('div.body', {}, this.turn.element, this.#scene.element, this.#moves, this.#last.element),
    );
  }

  get isDrawn() {
    return this.#table !== undefined;
  }

  draw(table, now) {
    setText(this.#name, gameName(table.gameType));
    say(this.#agent, table.agent && clip(table.agent));
    for (const part of [this.turn.element, this.#scene.element]) part.hidden = Boolean(table.departure);
    // The moves of a round that has ended are listed with its result.
    this.#moves.hidden = Boolean(table.departure || table.scene.result);
    this.#scene.draw(table.gameType, table.shown);
    if (table.scene !== this.#table?.scene) fill(this.#moves, drawOurActions(table.scene));
    this.turn.draw(table, now);
    this.#last.draw(table, now);
    this.#leaving.draw(table, now);
    this.#table = table;
  }

  /** A table that shrank would pull the buttons below it from under the pointer. */
  holdHeight(isHeld) {
    this.element.style.minHeight = isHeld && !this.#table.departure ? `${this.element.offsetHeight}px` : '';
  }
}
