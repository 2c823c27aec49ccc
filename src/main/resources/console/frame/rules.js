// A game's rules, from its spec, in a dialog.
import { gameName, loadSpec } from '../lib/catalog.js';
import { byId, el, setText } from '../lib/dom.js';
import { drawFields } from '../lib/fields.js';
import { drawMarkdown } from '../lib/markdown.js';
import { clip } from '../lib/words.js';

const FOR_PROGRAMMERS = /schema|example/i;

const dialog = byId('rules');
let shownGame;

byId('rules-close').onclick = () => dialog.close();

function drawSpec({ version, players, houseEdge, defaultTimeoutAction, sections, warnings }) {
  const facts = { version, minPlayers: players?.min, maxPlayers: players?.max, houseEdge, defaultTimeoutAction };
  const section = ([title, text]) =>
    el('details', { open: !FOR_PROGRAMMERS.test(title) }, el('summary', {}, clip(title)), drawMarkdown(text));
  return [
    drawFields(facts),
    ...Object.entries(sections).map(section),
    ...warnings.map((warning) => el('p.banner.warn', {}, clip(warning))),
  ];
}

export async function showRules(gameType) {
  shownGame = gameType;
  setText(byId('rules-title'), gameName(gameType));
  byId('rules-body').replaceChildren(el('p.hint', {}, 'Loading the rules…'));
  dialog.showModal();
  const content = await loadSpec(gameType)
    .then(drawSpec)
    .catch((error) => [el('p.refusal', { role: 'alert' }, error.message)]);
  if (shownGame === gameType) byId('rules-body').replaceChildren(...content);
}
