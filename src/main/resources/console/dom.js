// Builds and updates elements. Strings only ever become text nodes, so a server's text cannot become markup.

export const byId = (id) => document.getElementById(id);

/** `el('p.hint', {title}, 'text')`: a tag with its classes, its properties, then its children. Null children are skipped. */
export function el(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = Object.assign(document.createElement(tag), properties);
  if (classes.length > 0) element.classList.add(...classes);
  element.append(...children.filter((child) => child != null));
  return element;
}

export const button = (selector, label, onclick) => el(selector, { type: 'button', onclick }, label);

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

/** Runs what a control asks for, once at a time, and shows a failure on `line`. */
export async function attempt(control, line, work) {
  // Not `disabled`, which would take the keyboard focus away.
  if (control.ariaBusy === 'true') return;
  control.ariaBusy = 'true';
  say(line, null);
  try {
    await work();
  } catch (error) {
    say(line, error.message);
  } finally {
    control.ariaBusy = null;
  }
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
