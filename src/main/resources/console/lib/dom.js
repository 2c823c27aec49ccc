// Builds and updates elements. Strings only ever become text nodes, so a server's text cannot become markup.

/** Longer than a double click. */
export const SETTLE_MS = 500;

export const sleep = (millis) => new Promise((resolve) => setTimeout(resolve, millis));
export const byId = (id) => document.getElementById(id);

/** `el('p.hint', {title}, 'text')`: a tag with its classes, its properties, then its children. Null and false children are skipped. */
export function el(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = Object.assign(document.createElement(tag), properties);
  if (classes.length > 0) element.classList.add(...classes);
  element.append(...children.filter((child) => child != null && child !== false));
  return element;
}

export const button = (selector, label, onclick) => el(selector, { type: 'button', onclick }, label);

export const hint = (text) => el('span.hint', {}, text);

/** A table that scrolls sideways when it must. A row is a list of cells' contents. */
export function grid(name, columns, rows) {
  const head = el('tr', {}, ...columns.map((column) => el('th', { scope: 'col' }, column)));
  const body = rows.map((row) => el('tr', {}, ...row.map((cell) => el('td', {}, cell))));
  const table = el('table', {}, el('thead', {}, head), el('tbody', {}, ...body));
  return el('div.grid', { role: 'group', ariaLabel: name, tabIndex: 0 }, table);
}

/** A list of names with their values. A row is `[name, ...value]`, or false. */
export const facts = (selector, rows) =>
  el(
    selector,
    {},
    ...rows.filter(Boolean).map(([name, ...value]) => el('div', {}, el('dt', {}, name), el('dd', {}, ...value))),
  );

/** Leaves unchanged text alone, which keeps a selection and spares a screen reader a repeat. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Shows the element with this text, or hides it when there is none. */
export function say(element, text) {
  element.hidden = !text;
  setText(element, text ?? '');
}

/** Replaces the element's content, unless it would look the same. */
export function fill(element, content) {
  if (!element.firstChild?.isEqualNode(content)) element.replaceChildren(content);
}

export const refusalLine = () => el('p.refusal', { role: 'alert', hidden: true });

export function clearRefusals() {
  for (const line of document.querySelectorAll('main .refusal[role=alert]')) say(line, null);
}

/** What a person is told of an error. A fault in the console's own code goes to the browser's log instead. */
export function errorText(error) {
  if (![TypeError, ReferenceError, RangeError, SyntaxError].some((kind) => error instanceof kind)) return error.message;
  reportError(error);
  return 'The console failed at this. Reload the page.';
}

const busy = new WeakSet();

/** Runs what a button asks for, and shows a failure on `line`. A press that follows at once is ignored. */
export async function attempt(control, line, work) {
  if (busy.has(control)) return;
  busy.add(control);
  // Not `disabled`, which would take the keyboard focus away.
  control.ariaDisabled = 'true';
  say(line, null);
  const settled = sleep(SETTLE_MS);
  try {
    await work();
    await settled;
  } catch (error) {
    say(line, errorText(error));
  } finally {
    busy.delete(control);
    control.ariaDisabled = null;
  }
}

/** The first click may have put another button under the pointer, so no button takes the second, nor a held key. */
export function ignoreSecondClicks() {
  const ignoreIf = (isSecond) => (event) => {
    if (!isSecond(event) || !event.target.closest('button:not(.repeats), input:not([type=checkbox])')) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener(
    'click',
    ignoreIf((event) => event.detail > 1),
    true,
  );
  addEventListener(
    'keydown',
    ignoreIf((event) => event.repeat && event.key === 'Enter'),
    true,
  );
}

export function onSubmit(form, handle) {
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    handle();
  });
  return form;
}

/** One view (`{element}`) for each key. A view is never moved or rebuilt, so focus and typing in it are kept. */
export class KeyedViews {
  views = new Map();

  constructor(parent, create) {
    this.parent = parent;
    this.create = create;
  }

  keep(keys) {
    const wanted = new Set(keys);
    for (const [key, view] of this.views) {
      if (wanted.has(key)) continue;
      view.element.remove();
      view.dispose?.();
      this.views.delete(key);
    }
    for (const key of wanted) {
      if (this.views.has(key)) continue;
      const view = this.create(key);
      this.views.set(key, view);
      this.parent.append(view.element);
    }
  }
}
