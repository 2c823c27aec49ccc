// The controls with which a person answers a table's decisions, made from each decision's tools.
import { get, path } from '../lib/api.js';
import { loadSpec } from '../lib/catalog.js';
import { attempt, button, el, refusalLine, say, setText } from '../lib/dom.js';
import { label } from '../lib/words.js';
import { ActionForm } from './action-form.js';
import { ActionRules } from './action-rules.js';
import { Answers } from './answers.js';

// An agent answers sooner than this, so its decisions cost no request for a form. The wait also keeps
// a click that was meant for one turn from landing on the next.
const DELAY_MS = 400;
const RETRY_MS = 2000;
const MAX_FORMS = 60;

function passText({ availableActions, defaultAction }) {
  if (!availableActions.some((offer) => offer.type === defaultAction)) return 'Pass (sends nothing)';
  const name = label(defaultAction).toLowerCase();
  return /^(fold|check|stand|call|hit)$/.test(name) ? `Pass (${name}s)` : `Pass (${name})`;
}

export class Controls {
  #pass = button(
    'button',
    'Pass',
    () => this.#pass.ariaDisabled !== 'true' && this.#answer((answers) => answers.pass()),
  );
  #buttons = el('div.buttons', {}, this.#pass);
  #detailed = el('div.detailed');
  #refusal = refusalLine();
  #forms = new Map();
  #rules = null;
  #offered = new Set();
  /** For the decision whose tools are shown: a click can answer no other. */
  #answers = null;
  #decision = null;
  #nextLoad = 0;
  #onUse;

  element = el('div.controls', {}, this.#buttons, this.#detailed, this.#refusal);

  constructor(onUse) {
    this.#onUse = onUse;
    this.#enable();
  }

  get isReady() {
    return this.#answers !== null;
  }

  /** `decision` is the open one, or null. */
  draw(decision, now) {
    if (decision?.decisionId !== this.#decision?.decisionId) {
      // A bet is often repeated in the next window; an amount meant for one turn is a hazard in the next.
      if (this.#decision?.kind === 'turn') for (const form of this.#forms.values()) form.reset();
      this.#decision = decision;
      this.#answers = null;
      this.#nextLoad = decision ? decision.seenAt + DELAY_MS : Infinity;
      if (decision) say(this.#refusal, null);
      this.#enable();
    }
    if (now >= this.#nextLoad) this.#load();
  }

  /** One decision may be drawn as several objects, from a snapshot and from an entry. The first stands for it. */
  async #load() {
    const decision = this.#decision;
    this.#nextLoad = Infinity;
    try {
      const { tools } = await get(path`/decisions/${decision.decisionId}/tools`);
      this.#rules ??= new ActionRules((await loadSpec(decision.gameType).catch(() => null))?.schemas.action);
      if (decision === this.#decision) this.#offer(decision, tools);
    } catch (error) {
      if (decision !== this.#decision || error.code === 'DECISION_CLOSED') return;
      say(this.#refusal, error.message);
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
    setText(this.#pass, passText(decision));
    say(this.#refusal, null);
    this.#answers = new Answers(decision);
    this.#enable();
  }

  #enable(isFree = this.element.ariaBusy !== 'true') {
    const isOpen = isFree && this.isReady;
    this.#pass.ariaDisabled = isOpen ? null : 'true';
    for (const [type, form] of this.#forms) form.enable(isOpen && this.#offered.has(type));
  }

  async #answer(send) {
    const answers = this.#answers;
    this.#onUse();
    this.element.ariaBusy = 'true';
    this.#enable();
    await attempt(this.#buttons, this.#refusal, async () => {
      await send(answers);
      if (answers !== this.#answers || answers.decision.kind !== 'turn') return;
      // The turn is answered, however late a poll says so. Should it stay open after all, its buttons come back.
      this.#answers = null;
      this.#nextLoad = performance.now() + RETRY_MS;
    });
    this.element.ariaBusy = null;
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
