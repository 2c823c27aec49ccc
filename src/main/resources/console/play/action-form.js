// One action's button, and its fields if it has any. It keeps its place from turn to turn, offered or not.
import { el, KeyedViews, onSubmit, setText } from '../lib/dom.js';
import { parse } from '../lib/json.js';
import { clip, label, offerName, offerTerms } from '../lib/words.js';
import { ParameterInput } from './inputs.js';

export class ActionForm {
  #type;
  #rules;
  #required = [];
  #fields = el('div.row');
  #inputs = new KeyedViews(this.#fields, (name) => new ParameterInput(name));
  #button = el('button.primary', { type: 'submit', ariaDisabled: 'true' });

  /** `submit` is given this form, when its button is enabled. */
  constructor(type, rules, submit) {
    this.#type = type;
    this.#rules = rules;
    setText(this.#button, label(type));
    this.element = el('form.action', { onchange: () => this.#showOwnFields() }, this.#fields, this.#button);
    onSubmit(this.element, () => this.#button.ariaDisabled !== 'true' && submit(this));
  }

  get hasFields() {
    return this.#inputs.views.size > 0;
  }

  enable(isEnabled) {
    this.#button.ariaDisabled = isEnabled ? null : 'true';
  }

  offer({ description, inputSchema: { properties = {}, required = [] } }, offer) {
    this.#required = required;
    this.#inputs.keep(Object.keys(properties));
    for (const [name, input] of this.#inputs.views) input.offer(properties[name], required.includes(name));
    setText(this.#button, clip(offerName(offer) + offerTerms(offer)));
    this.#button.title = clip(description);
    this.#showOwnFields();
  }

  /** Earlier bets in a window leave less than its offer states. */
  limitAmount(most) {
    this.#inputs.views.get('amount')?.limit(most);
  }

  /** An old price must not stand on a button that is not offered. */
  withdraw() {
    setText(this.#button, label(this.#type));
  }

  #showOwnFields() {
    const inputs = [...this.#inputs.views];
    // Only a choice that must be made decides about the other fields, so that no choice can hide itself.
    const deciding = inputs.filter(
      ([name, { control }]) => this.#required.includes(name) && control.options?.length > 0,
    );
    const chosen = { ...Object.fromEntries(deciding.map(([name, input]) => [name, input.read()])), action: this.#type };
    for (const [name, input] of inputs) {
      if (this.#required.includes(name)) continue;
      const { applies, isRequired } = this.#rules.field(name, chosen);
      input.element.hidden = !applies;
      input.element.classList.toggle(
        'conditional',
        deciding.some(([by, { control }]) =>
          [...control.options].some(
            (option) => !this.#rules.field(name, { ...chosen, [by]: parse(option.value) }).applies,
          ),
        ),
      );
      input.require(isRequired);
    }
  }

  /** The AgentResponse. Throws if a field cannot be read. */
  read() {
    const shown = [...this.#inputs.views].filter(([, input]) => !input.element.hidden);
    const given = shown.map(([name, input]) => [name, input.read()]).filter(([, value]) => value !== undefined);
    return { ...Object.fromEntries(given), action: this.#type };
  }

  markFaults(errors) {
    const faulty = errors.map((each) => each.path.split('/')[1]);
    for (const [name, { control }] of this.#inputs.views) control.ariaInvalid = faulty.includes(name) ? 'true' : null;
  }

  reset() {
    for (const input of this.#inputs.views.values()) input.reset();
  }
}
