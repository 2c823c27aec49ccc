// Chooses how a scene is drawn. A game has its own view only while its payloads have the shape that the view knows.
import { el } from '../lib/dom.js';
import * as blackjack from './blackjack.js';
import * as general from './general.js';
import * as holdem from './holdem.js';
import * as roulette from './roulette.js';
import { ROULETTE_LAYOUT } from './roulette-layout.js';
import { sentActions, showsTable } from './scene.js';

const VIEWS = new Map([
  ['texas-holdem', holdem],
  ['blackjack', blackjack],
  ['european-roulette', roulette],
]);

function viewOf(gameType, scene) {
  const view = VIEWS.get(gameType);
  return view?.fits(scene) ? view : general;
}

/** The places on which one tap bets, in a game that has them. */
export const layoutOf = (gameType) => (VIEWS.get(gameType) === roulette ? ROULETTE_LAYOUT : null);

/** False for a round that we only watched, or sat out. */
export const tookPart = (gameType, scene) =>
  scene.staked > 0 ||
  Number(scene.net ?? 0) !== 0 ||
  sentActions(scene).some((entry) => !entry.isDefault) ||
  Boolean(viewOf(gameType, scene).isDealtIn?.(scene));

/** Whether leaving now would give up a round that we may still win. */
export const isInPlay = (gameType, scene) =>
  !scene.result && tookPart(gameType, scene) && sentActions(scene).at(-1)?.action.action !== 'fold';

/** Whether `drawTable` may leave out some of what the server sent. */
export const hasOwnView = (gameType, scene) => viewOf(gameType, scene) !== general;

export function drawTable(gameType, scene) {
  if (!showsTable(scene) && scene.allMoves.length === 0)
    return el('p.hint', {}, 'The server has not shown the table yet.');
  return viewOf(gameType, scene).drawTable(scene);
}

/** How the round ended, in little space. */
export const drawResult = (gameType, scene) => viewOf(gameType, scene).drawResult(scene);
