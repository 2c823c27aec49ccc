// One table that we sit at.
import { showRules } from '../frame/rules.js';
import { SceneView } from '../games/scene-view.js';
import { path, post } from '../lib/api.js';
import { gameName } from '../lib/catalog.js';
import { attempt, button, el, refusalLine, say, setText } from '../lib/dom.js';
import { clip } from '../lib/words.js';
import { LastRound } from './last-round.js';
import { Turn } from './turn.js';

export class TableView {
  #name = el('h3');
  #agent = el('span.badge', { hidden: true });
  #scene = new SceneView();
  #last = new LastRound();
  #gameType;

  turn = new Turn(() => {
    this.isPlayedByHand = true;
  });
  isPlayedByHand = false;
  isDrawn = false;

  constructor(tableId) {
    const refusal = refusalLine();
    const leave = button('button.quiet', 'Leave', () =>
      attempt(leave, refusal, () => post(path`/tables/${tableId}/leave`)),
    );
    const rules = button('button.quiet', 'Rules', () => showRules(this.#gameType));
    const title = el('div.title', {}, this.#name, el('code', {}, clip(tableId)), this.#agent);
    const header = el('header', {}, title, el('div.row', {}, rules, leave));
    const body = el('div.body', {}, this.turn.element, this.#scene.element);
    this.element = el(
      'article.panel.table',
      { ariaLabel: `Table ${clip(tableId)}`, tabIndex: -1 },
      header,
      refusal,
      body,
      this.#last.element,
    );
  }

  draw(table, now) {
    this.isDrawn = true;
    this.#gameType = table.gameType;
    setText(this.#name, gameName(table.gameType));
    say(this.#agent, table.agent && clip(table.agent));
    this.#scene.draw(table.gameType, table.shown);
    this.turn.draw(table, now);
    this.#last.draw(table, now);
  }

  /** A table that shrank would pull the next table's buttons from under the pointer. */
  holdHeight(isHeld) {
    this.element.style.minHeight = isHeld ? `${this.element.offsetHeight}px` : '';
  }
}
