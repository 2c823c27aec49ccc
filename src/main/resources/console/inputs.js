// One form control for one parameter of an action, chosen by the parameter's JSON Schema.
import { el } from './dom.js';
import { isObject, parse, stringify, typedNumber } from './json.js';
import { clip, label, range } from './words.js';

function typeOf(schema) {
  const types = [schema.type ?? []].flat().filter((type) => type !== 'null');
  if (types.length > 0 && types.every((type) => type === 'number' || type === 'integer')) return 'number';
  return types.length === 1 ? types[0] : undefined;
}

const choicesOf = (schema) => ('const' in schema ? [schema.const] : schema.enum);
const choiceText = (choice) => (typeof choice === 'boolean' ? (choice ? 'yes' : 'no') : clip(choice));

// Each kind of control is {control, hint, read}; read takes the control's text, which is never blank.

function choice(choices, required) {
  const options = choices.map((each) => el('option', { value: stringify(each) }, choiceText(each)));
  return { control: el('select', {}, required ? null : el('option', { value: '' }, '–'), ...options), read: parse };
}

function number(schema, required, name) {
  const start = required ? (schema.default ?? schema.minimum ?? '') : '';
  // A text input, as a number input would pass the digits through a double.
  const control = el('input', { inputMode: 'decimal', value: String(start) });
  return { control, hint: range(schema.minimum, schema.maximum), read: (text) => typedNumber(text, name) };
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

/** Returns `{element, control, read}`. `read` gives undefined for an optional blank, and throws on unusable text. */
export function parameterInput(parameter, anySchema, required) {
  const schema = isObject(anySchema) ? anySchema : {};
  const name = label(parameter);
  const { control, hint, read, whenBlank } = controlFor(schema, required, name);
  control.autocomplete = 'off';
  const note = [hint, required ? null : 'optional'].filter(Boolean).join(', ');
  const caption = el('span', {}, name, ' ', el('span.hint', {}, note));
  const explanation = schema.description ? el('span.hint', {}, clip(schema.description)) : null;
  return {
    element: el(explanation ? 'label.field.explained' : 'label.field', {}, caption, control, explanation),
    control,
    read() {
      if (control.value.trim() !== '') return read(control.value);
      if (required && !whenBlank) throw new Error(`${name} is needed.`);
      return required ? whenBlank : undefined;
    },
  };
}
