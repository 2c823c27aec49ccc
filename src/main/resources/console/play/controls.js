// The controls with which a person answers a table's decisions, made from each decision's tools.
import { failureText } from '../games/sentences.js';
import { layoutOf } from '../games/views.js';
import { get, path } from '../lib/api.js';
import { loadSpec } from '../lib/catalog.js';
import { button, el, errorText, refusalLine, SETTLE_MS, say, sleep } from '../lib/dom.js';
import { actionText, label } from '../lib/words.js';
import { ActionForm } from './action-form.js';
import { ActionRules } from './action-rules.js';
import { Answers } from './answers.js';
import { BetLayout } from './bet-layout.js';
import { RefusalList } from './refusal-list.js';

// An agent answers sooner than this, so its decisions cost no request for a form. The wait also keeps
// a click that was meant for one turn from landing on the next.
const DELAY_MS = 400;
const RETRY_MS = 2000;
const TIMEOUT_MS = 4000;
const MAX_FORMS = 60;

/** The name of the button that ends a decision as its timeout would, or null if the game's own Pass does just that. */
function passText({ kind, availableActions, defaultAction }, gameActions) {
  const verb = gameActions.some((type) => label(type) === 'Pass') ? 'Skip' : 'Pass';
  if (!availableActions.some((offer) => offer.type === defaultAction)) return `${verb} (sends nothing)`;
  const name = label(defaultAction).toLowerCase();
  if (name === 'pass' && kind === 'turn') return null;
  return /^(fold|check|stand|call|hit)$/.test(name) ? `${verb} (${name}s)` : `${verb} (${name})`;
}

export class Controls {
  #pass = button(
    'button',
    'Pass',
    () => this.#pass.ariaDisabled !== 'true' && this.#answer((answers) => answers.pass()),
  );
  #buttons = el('div.buttons', {}, this.#pass);
  #detailed = el('div.detailed');
  #refusals = new RefusalList();
  #loadFailure = refusalLine();
  #forms = new Map();
  #layout = null;
  #rules = null;
  #offered = new Set();
  /** For the decision whose tools are shown: a click can answer no other. */
  #answers = null;
  /** The answers of which one is on its way. It holds up no later decision. */
  #busy = null;
  /** The last window in which a person bet, and its bets whose failure has been told. */
  #window = null;
  #decision = null;
  #nextLoad = Infinity;
  #onUse;

  element = el('div.controls', {}, this.#buttons, this.#detailed, this.#refusals.element, this.#loadFailure);

  constructor(onUse) {
    this.#onUse = onUse;
    this.#enable();
  }

  /** `decision` is the open one, or null. */
  draw({ decision, scene }, now) {
    if (decision?.decisionId !== this.#decision?.decisionId) {
      // A bet is often repeated in the next window; an amount meant for one turn is a hazard in the next.
      if (this.#decision?.kind === 'turn') for (const form of this.#forms.values()) form.reset();
      this.#decision = decision;
      this.#answers = null;
      this.#nextLoad = decision ? decision.seenAt + DELAY_MS : Infinity;
      this.#layout?.close();
      say(this.#loadFailure, null);
      this.#enable();
    }
    if (now >= this.#nextLoad) this.#load();
    this.#refusals.draw(decision, now);
    this.#tellOfFailedBets(scene);
    if (this.#layout) {
      this.#layout.read(scene);
      this.#forms.get(this.#layout.action)?.limitAmount(this.#layout.most);
    }
  }

  /** The server refuses a bet only after the sidecar has taken it. */
  #tellOfFailedBets({ actions }) {
    for (const { decisionId, actionId, action, failure } of this.#window ? actions : []) {
      if (!failure || decisionId !== this.#window.decisionId || this.#window.told.has(actionId)) continue;
      this.#window.told.add(actionId);
      this.#refusals.add(`${actionText(action)}. ${failureText(failure)}`);
    }
  }

  /** One decision may be drawn as several objects, from a snapshot and from an entry. The first stands for it. */
  async #load() {
    const decision = this.#decision;
    const options = { timeoutMs: TIMEOUT_MS };
    this.#nextLoad = Infinity;
    try {
      const { tools } = await get(path`/decisions/${decision.decisionId}/tools`, options);
      this.#rules ??= new ActionRules((await loadSpec(decision.gameType, options).catch(() => null))?.schemas.action);
      if (decision === this.#decision) this.#offer(decision, tools);
    } catch (error) {
      if (decision !== this.#decision || error.code === 'DECISION_CLOSED') return;
      say(this.#loadFailure, errorText(error));
      this.#nextLoad = performance.now() + RETRY_MS;
    }
  }

  #form(type) {
    if (!this.#forms.has(type)) this.#forms.set(type, new ActionForm(type, this.#rules, (form) => this.#submit(form)));
    return this.#forms.get(type);
  }

  #offer(decision, tools) {
    this.#offered = new Set(tools.map((tool) => tool.name));
    for (const type of this.#rules.plainActions()) this.#form(type);
    for (const tool of tools) {
      this.#form(tool.name).offer(
        tool,
        decision.availableActions.find((offer) => offer.type === tool.name) ?? { type: tool.name },
      );
    }
    for (const [type, form] of this.#forms) {
      const place = form.hasFields ? this.#detailed : this.#buttons;
      if (form.element.parentNode !== place) place.append(form.element);
      if (this.#offered.has(type)) continue;
      form.withdraw();
      if (this.#forms.size > MAX_FORMS && this.#forms.delete(type)) form.element.remove();
    }
    say(this.#pass, passText(decision, [...this.#forms.keys()]));
    say(this.#loadFailure, null);
    this.#answers = new Answers(decision);
    if (decision.kind === 'window') this.#offerLayout(layoutOf(decision.gameType), tools);
    this.#enable();
  }

  #offerLayout(layout, tools) {
    const tool = layout && tools.find((each) => BetLayout.fits(layout, each));
    if (!tool) return;
    if (!this.#layout) {
      this.#layout = new BetLayout(layout, { onTap: () => this.#use(), onRefusal: (text) => this.#refusals.add(text) });
      this.element.prepend(this.#layout.element);
      this.element.append(el('details', {}, el('summary', {}, 'Other bets and amounts'), this.#detailed));
    }
    this.#layout.offer(tool, this.#answers);
  }

  #enable() {
    const isBusy = this.#busy !== null && this.#busy === this.#answers;
    const isOpen = this.#answers !== null && !isBusy;
    this.element.ariaBusy = isBusy ? 'true' : null;
    this.#pass.ariaDisabled = isOpen ? null : 'true';
    for (const [type, form] of this.#forms) form.enable(isOpen && this.#offered.has(type));
  }

  #use() {
    const { kind, decisionId } = this.#decision ?? {};
    if (kind === 'window' && decisionId !== this.#window?.decisionId) this.#window = { decisionId, told: new Set() };
    this.#onUse();
  }

  async #answer(send) {
    const answers = this.#answers;
    const settled = sleep(SETTLE_MS);
    this.#use();
    this.#refusals.clear();
    this.#busy = answers;
    this.#enable();
    try {
      await send(answers);
      if (answers === this.#answers && answers.decision.kind === 'turn') {
        // The turn is answered, however late a poll says so. Should it stay open after all, its buttons come back.
        this.#answers = null;
        this.#nextLoad = performance.now() + RETRY_MS;
      }
      await settled;
    } catch (error) {
      this.#refusals.add(errorText(error));
    }
    if (this.#busy === answers) this.#busy = null;
    this.#enable();
  }

  #submit(form) {
    return this.#answer(async (answers) => {
      form.markFaults([]);
      await answers.send(form.read()).catch((error) => {
        form.markFaults(error.errors ?? []);
        throw error;
      });
    });
  }
}
