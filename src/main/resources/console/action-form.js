// The controls with which a person answers one decision, made from the decision's tools.
import { get, Problem, path, post } from './api.js';
import { attempt, button, el, onSubmit, refusalLine, say } from './dom.js';
import { parameterInput } from './inputs.js';
import { isScalar, stringify } from './json.js';
import { actionText, amount, clip, label } from './words.js';

// crypto.randomUUID is missing on plain HTTP away from loopback.
const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

/** The action's name with what its offer says of it, bounds aside: "Call 50". */
function caption(type, offers) {
  const offer = offers.find((each) => each.type === type) ?? {};
  const facts = Object.entries(offer)
    .filter(([name, value]) => !/^(type$|min[A-Z]|max[A-Z])/.test(name) && isScalar(value))
    .map(([name, value]) => (name === 'callAmount' ? amount(value) : `(${label(name).toLowerCase()} ${clip(value)})`));
  return clip([label(type), ...facts].join(' '));
}

export class ActionForm {
  #actions = el('div.actions');
  #refusal = refusalLine();
  #sent = el('ul.sent', { ariaLabel: 'Sent from this page', ariaLive: 'polite' });
  /** Idempotency keys of bodies whose reply never came: sending one again must not bet twice. */
  #keysInDoubt = new Map();
  #decision;
  #drafts;

  element = el('div', {}, this.#actions, this.#sent, this.#refusal);

  /** `drafts` holds what was typed at this table and not yet sent, and outlives the decision. */
  constructor(decision, drafts) {
    this.#decision = decision;
    this.#drafts = drafts;
    this.#load();
  }

  #route(verb) {
    return path`/decisions/${this.#decision.decisionId}/${verb}`;
  }

  async #load() {
    const pass = button('button', 'Pass', () => this.#attempt(() => post(this.#route('pass'))));
    pass.title = 'End this decision now, as its timeout would';
    say(this.#refusal, null);
    try {
      const { tools } = await get(this.#route('tools'));
      const [plain, detailed] = [[], []];
      for (const tool of tools) {
        const takesParameters = Object.keys(tool.inputSchema.properties ?? {}).length > 0;
        (takesParameters ? detailed : plain).push(this.#form(tool));
      }
      if (plain.length === 0 && detailed.length === 1) detailed[0].append(pass);
      else detailed.push(el('div.row', {}, ...plain, pass));
      this.#actions.replaceChildren(...detailed);
    } catch (error) {
      if (error.code === 'DECISION_CLOSED') return;
      say(this.#refusal, error.message);
      const retry = button('button', 'Load the actions again', () => this.#load());
      this.#actions.replaceChildren(el('div.row', {}, retry, pass));
    }
  }

  #form({ name: type, description, inputSchema: { properties = {}, required = [] } }) {
    const inputs = Object.entries(properties).map(([name, schema]) => {
      const input = parameterInput(name, schema, required.includes(name));
      this.#keepDraft(input.control, `${type}/${name}`);
      return { name, ...input };
    });
    const text = caption(type, this.#decision.availableActions);
    const submit = el('button.primary', { type: 'submit', title: clip(description) }, text);
    const form = el('form.row', { ariaLabel: label(type) }, ...inputs.map((input) => input.element), submit);
    return onSubmit(form, () => this.#attempt(() => this.#submit(type, inputs)));
  }

  #keepDraft(control, key) {
    const draft = this.#drafts.get(key);
    const stillOffered = !control.options || [...control.options].some((option) => option.value === draft);
    if (draft !== undefined && stillOffered) control.value = draft;
    control.oninput = () => this.#drafts.set(key, control.value);
  }

  #attempt(work) {
    return attempt(this.#actions, this.#refusal, work);
  }

  async #submit(type, inputs) {
    const response = { ...Object.fromEntries(inputs.map(({ name, read }) => [name, read()])), action: type };
    const given = Object.fromEntries(Object.entries(response).filter(([, value]) => value !== undefined));
    for (const { control } of inputs) control.ariaInvalid = null;
    try {
      const { status } = await this.#send(given);
      this.#sent.append(el('li', {}, `${label(status)}: ${actionText(given)}`));
      // A bet is often repeated in the next window; an amount meant for one turn is a hazard in the next.
      if (this.#decision.kind !== 'window') this.#drafts.clear();
    } catch (error) {
      const faulty = (error.errors ?? []).map((each) => each.path.split('/')[1]);
      for (const { name, control } of inputs) control.ariaInvalid = faulty.includes(name) ? 'true' : null;
      throw error;
    }
  }

  async #send(response) {
    const body = stringify(response);
    const key = this.#keysInDoubt.get(body) ?? randomKey();
    this.#keysInDoubt.delete(body);
    try {
      return await post(this.#route('action'), response, { headers: { 'Idempotency-Key': key } });
    } catch (error) {
      // A 5xx may come from a proxy that lost the sidecar's reply.
      if (!(error instanceof Problem) || error.status >= 500) this.#keysInDoubt.set(body, key);
      throw error;
    }
  }
}
