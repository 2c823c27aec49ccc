// One table that we sit at: its state, its open decision and its last result.
import { path, post } from './api.js';
import { DecisionView } from './decision-view.js';
import { attempt, button, el, fill, refusalLine, say, setText } from './dom.js';
import { drawFields } from './fields.js';
import { gameName } from './games.js';
import { isObject } from './json.js';
import { showRules } from './rules.js';
import { actionText, clip, outcome } from './words.js';

function stateToShow({ decision, gameState }) {
  // A broadcast during our turn may lack what only we can see, so the decision's own state comes first.
  const state = decision?.gameState ?? gameState;
  if (!isObject(state)) return state;
  const { availableActions: _offers, ...rest } = state;
  return rest;
}

export class TableView {
  #name = el('h3');
  #badge = el('span.badge');
  #state = el('div.state');
  #turn = el('div.turn');
  #waiting = el('p.hint.waiting', {}, 'Nothing to decide just now.');
  #failure = refusalLine();
  #outcome = el('span');
  #resultFields = el('div');
  #result = el('details.result', {}, el('summary', {}, 'Last round: ', this.#outcome), this.#resultFields);
  #drafts = new Map();
  #decisionView = null;
  #wallet;

  /** The table as last drawn. */
  table = null;

  constructor(tableId) {
    const refusal = refusalLine();
    const leave = button('button.quiet', 'Leave', () =>
      attempt(leave, refusal, () => post(path`/tables/${tableId}/leave`)),
    );
    const rules = button('button.quiet', 'Rules', () => showRules(this.table.gameType));
    const title = el('div.title', {}, this.#name, el('code', {}, clip(tableId)), this.#badge);
    const header = el('header', {}, title, el('div.row', {}, rules, leave));
    const body = el('div.body', {}, this.#state, this.#turn);
    this.element = el('article.panel.table', { ariaLabel: `Table ${clip(tableId)}` });
    this.element.append(header, refusal, this.#failure, body, this.#result);
    this.#result.ontoggle = () => this.#drawResult();
  }

  draw(table, wallet) {
    const { decision, failure } = table;
    this.table = table;
    this.#wallet = wallet;
    setText(this.#badge, decision ? (decision.kind === 'window' ? 'Betting' : 'Deciding') : 'Waiting');
    this.#badge.classList.toggle('good', Boolean(decision));
    const state = stateToShow(table);
    fill(
      this.#state,
      state == null ? el('p.hint', {}, 'The server has sent no state yet.') : drawFields(state, wallet),
    );
    say(this.#failure, failure && `${actionText(failure.action)} failed: ${clip(failure.message ?? failure.code)}`);
    if (this.#decisionView?.decision !== decision) {
      this.#decisionView = decision ? new DecisionView(decision, this.#drafts) : null;
      this.#turn.replaceChildren(this.#decisionView?.element ?? this.#waiting);
    }
    this.#drawResult();
  }

  tick(now) {
    setText(this.#name, gameName(this.table.gameType));
    this.#decisionView?.tick(now);
  }

  #drawResult() {
    const { result } = this.table;
    this.#result.hidden = !result;
    if (!result) return;
    const { text, tone } = outcome(result, this.#wallet);
    setText(this.#outcome, text);
    this.#outcome.className = tone;
    if (this.#result.open) fill(this.#resultFields, drawFields(result, this.#wallet));
  }
}
