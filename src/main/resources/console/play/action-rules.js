// What a game's Action Schema says that a decision's flat tools do not: which actions exist, and when a field applies.
// This only shapes the form. The sidecar still judges every action.
import { isObject, objectsIn, stringify } from '../lib/json.js';

const MAX_NODES = 500;
const MAX_PLAIN_ACTIONS = 12;

const own = (object, name) => (isObject(object) && Object.hasOwn(object, name) ? object[name] : undefined);

export function choicesOf(schema) {
  if (!isObject(schema)) return undefined;
  return 'const' in schema ? [schema.const] : Array.isArray(schema.enum) ? schema.enum : undefined;
}

/** Whether these values fit each list of choices in the schema. A field with no value fits any. */
const admits = (schema, values) =>
  Object.entries(values).every(
    ([name, value]) =>
      choicesOf(own(schema?.properties, name))?.some((each) => stringify(each) === stringify(value)) ?? true,
  );

/** The parts of the schema that name an action, through oneOf, anyOf and local references. */
function branchesOf(root) {
  const nodes = new Set([root].filter(isObject));
  for (const node of nodes) {
    if (nodes.size > MAX_NODES) break;
    const target =
      typeof node.$ref === 'string' && node.$ref.startsWith('#/') && node.$ref.split('/').slice(1).reduce(own, root);
    for (const child of objectsIn([node.oneOf, node.anyOf, target].flat())) nodes.add(child);
  }
  return [...nodes].filter((node) => choicesOf(node.properties?.action));
}

export class ActionRules {
  #branches;

  constructor(schema) {
    this.#branches = branchesOf(schema);
  }

  /** The actions that take no parameter, in the spec's order. */
  plainActions() {
    const plain = this.#branches.filter((branch) => Object.keys(branch.properties).length === 1);
    return [...new Set(plain.flatMap((branch) => choicesOf(branch.properties.action)))].slice(0, MAX_PLAIN_ACTIONS);
  }

  /** `{applies, isRequired}` of a field, given the action and the other choices made. */
  field(name, values) {
    const declares = (branch) => own(branch.properties, name) !== undefined;
    const ofAction = this.#branches.filter((branch) => admits(branch, { action: values.action }));
    const fitting = ofAction.filter((branch) => admits(branch, values));
    if (!ofAction.some(declares) || fitting.length === 0) return { applies: true, isRequired: false };
    const demands = (schema) => Array.isArray(schema?.required) && schema.required.includes(name);
    const holds = (condition) => {
      const named = Object.keys(condition?.properties ?? {});
      const isKnown = (each) => Object.hasOwn(values, each) && choicesOf(condition.properties[each]);
      return named.length > 0 && named.every(isKnown) && admits(condition, values);
    };
    const requires = (branch) =>
      demands(branch) || [branch, ...objectsIn(branch.allOf)].some((rule) => demands(rule.then) && holds(rule.if));
    return {
      applies: fitting.some((branch) => declares(branch) && admits(own(branch.dependentSchemas, name), values)),
      isRequired: fitting.every(requires),
    };
  }
}
