// JSON in which an amount keeps its digits: a double would round 0.10000000000000000001.

/** A number held as its JSON text. */
export class Exact {
  constructor(digits) {
    this.digits = digits;
  }

  toString() {
    return this.digits;
  }
}

export const isNumber = (value) => typeof value === 'number' || value instanceof Exact;
export const isScalar = (value) => value === null || typeof value !== 'object' || value instanceof Exact;
/** The objects in what should be a list of them. */
export const objectsIn = (list) => (Array.isArray(list) ? list.filter(isObject) : []);
export const isObject = (value) => !isScalar(value) && !Array.isArray(value);

const MAY_NOT_SURVIVE_A_DOUBLE = /(?:^|[:,[])\s*-?(?:[\d.]{16}|0\.0{6}|[\d.]+[eE])/;

function keepDigits(_key, value, context) {
  const source = context?.source;
  return typeof value === 'number' && source && source !== String(value) ? new Exact(source) : value;
}

/** A reviver makes parsing several times slower, so it runs only on text that needs it. */
export const parse = (text) => (MAY_NOT_SURVIVE_A_DOUBLE.test(text) ? JSON.parse(text, keepDigits) : JSON.parse(text));

export function stringify(value) {
  if (value instanceof Exact) return value.digits;
  if (isScalar(value)) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(stringify).join(',')}]`;
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${stringify(member)}`).join(',')}}`;
}

/** Reads a number as a person types it (` 5`, `.5`, `007`). A comma is refused: `1,000` has two readings. */
export function typedNumber(text, name) {
  const [, sign, whole, fraction, exponent = ''] = /^([+-]?)(\d*)(?:\.(\d*))?([eE][+-]?\d+)?$/.exec(text.trim()) ?? [];
  if (!whole && !fraction) throw new Error(`${name} must be a number such as 25 or 2.50, with no commas.`);
  const digits = (whole.replace(/^0+/, '') || '0') + (fraction ? `.${fraction}` : '');
  return new Exact((sign === '-' ? '-' : '') + digits + exponent);
}
