// One form control for one parameter of an action, chosen by the parameter's JSON Schema.
import { el, setText } from '../lib/dom.js';
import { isObject, parse, stringify, typedNumber } from '../lib/json.js';
import { clip, label, range } from '../lib/words.js';
import { choicesOf } from './action-rules.js';

function typeOf(schema) {
  const types = [schema.type ?? []].flat().filter((type) => type !== 'null');
  if (types.length > 0 && types.every((type) => type === 'number' || type === 'integer')) return 'number';
  return types.length === 1 ? types[0] : undefined;
}

const choiceText = (choice) => (typeof choice === 'boolean' ? (choice ? 'yes' : 'no') : clip(choice));

// Each kind of control is {control, hint, start, read}; read takes the control's text, which is never blank.

function choice(choices, required) {
  const options = choices.map((each) => el('option', { value: stringify(each) }, choiceText(each)));
  return { control: el('select', {}, required ? null : el('option', { value: '' }, '–'), ...options), read: parse };
}

function number(schema, required, name) {
  const start = required ? (schema.default ?? schema.minimum ?? '') : '';
  // A text input, as a number input would pass the digits through a double.
  const control = el('input', { inputMode: 'decimal' });
  return {
    control,
    start: String(start),
    hint: range(schema.minimum, schema.maximum),
    read: (text) => typedNumber(text, name),
  };
}

function list(schema, name) {
  const items = isObject(schema.items) ? schema.items : {};
  const choices = choicesOf(items);
  const type = typeOf(items);
  if (schema.prefixItems || !(choices || type === 'number' || type === 'string')) return json(name);
  const readItem = (text) => {
    const chosen = choices?.find((each) => choiceText(each) === text);
    if (chosen !== undefined) return chosen;
    return type === 'number' ? typedNumber(text, `Each of ${name.toLowerCase()}`) : text;
  };
  const separator = type === 'number' ? /[\s,]+/ : ',';
  const parts = (text) => text.split(separator).map((part) => part.trim());
  return {
    control: el('input', { placeholder: type === 'number' ? '1, 2, …' : 'a, b, …' }),
    hint: choices ? `any of ${clip(choices.map(choiceText).join(', '))}` : 'with commas',
    read: (text) => parts(text).filter(Boolean).map(readItem),
    whenBlank: [],
  };
}

function json(name) {
  const read = (text) => {
    try {
      return parse(text);
    } catch {
      throw new Error(`${name} must be JSON, such as [1, 2] or {"name": "value"}.`);
    }
  };
  return { control: el('textarea', { rows: 2, spellcheck: false }), hint: 'as JSON', read };
}

function controlFor(schema, required, name) {
  const choices = choicesOf(schema);
  if (choices) return choice(choices, required);
  switch (typeOf(schema)) {
    case 'boolean':
      return choice([false, true], required);
    case 'number':
      return number(schema, required, name);
    case 'string':
      return { control: el('input'), read: (text) => text };
    case 'array':
      return list(schema, name);
    default:
      return json(name);
  }
}

/** It outlives a decision, so that what is typed and the focus stay while the bounds change. */
export class ParameterInput {
  #name;
  #note = el('span.hint');
  #explanation = el('span.hint');
  #kind;
  #blank;
  #isEdited = false;
  #isRequired;
  #schema;
  control = el('input');

  constructor(parameter) {
    this.#name = label(parameter);
    this.element = el('label.field', {}, el('span', {}, this.#name, ' ', this.#note), this.control, this.#explanation);
    this.element.oninput = () => {
      this.#isEdited = true;
    };
  }

  offer(anySchema, isRequired) {
    const schema = isObject(anySchema) ? anySchema : {};
    this.#schema = schema;
    this.#kind = controlFor(schema, isRequired, this.#name);
    const { control, start } = this.#kind;
    control.autocomplete = 'off';
    if (!this.#blank?.isEqualNode(control)) this.#replace(control);
    if (start !== undefined && !this.#isEdited && this.control.value !== start) this.control.value = start;
    this.control.ariaInvalid = null;
    setText(this.#explanation, clip(schema.description ?? ''));
    this.element.classList.toggle('explained', Boolean(schema.description));
    this.require(isRequired);
  }

  #replace(control) {
    const { value } = this.control;
    const hadFocus = document.activeElement === this.control;
    this.#blank = control.cloneNode(true);
    this.control.replaceWith(control);
    this.control = control;
    if (this.#isEdited && (!control.options || [...control.options].some((option) => option.value === value)))
      control.value = value;
    if (hadFocus) control.focus({ preventScroll: true });
  }

  require(isRequired) {
    this.#isRequired = isRequired;
    setText(this.#note, [this.#kind.hint, isRequired ? null : 'optional'].filter(Boolean).join(', '));
  }

  limit(most) {
    const { minimum } = this.#schema;
    this.#kind.hint = most < minimum ? 'too few chips left' : range(minimum, Number.isFinite(most) ? most : null);
    this.require(this.#isRequired);
  }

  reset() {
    this.#isEdited = false;
    if (!this.control.options) this.control.value = this.#kind.start ?? '';
  }

  /** Gives undefined for an optional blank, and throws on unusable text. */
  read() {
    const { read, whenBlank } = this.#kind;
    if (this.control.value.trim() !== '') return read(this.control.value);
    if (this.#isRequired && !whenBlank) throw new Error(`${this.#name} is needed.`);
    return this.#isRequired ? whenBlank : undefined;
  }
}
