// Hold'em's betting since the last state. A server sends a state at each street, and only the moves in between.
import { isNumber } from '../lib/json.js';
import { samePlayer } from '../lib/players.js';
import { addChips, idOf, seated } from './parts.js';

function nextToAct(players, last) {
  if (players.filter((player) => player.status !== 'folded').length < 2) return null;
  const toMatch = Math.max(...players.map((each) => Number(each.bet) || 0));
  const able = players.filter((player) => player.status === 'active');
  const owes = (player) => player.bet < toMatch || (!player.move && able.length > 1);
  const after = players.indexOf(last) + 1;
  const next = [...players.slice(after), ...players.slice(0, after)].find((each) => able.includes(each) && owes(each));
  return next ? idOf(next) : null;
}

/** A move's amount is all that its player has bet on this street. */
function apply(table, player, move) {
  const added = isNumber(move.amount) && isNumber(player.bet) ? move.amount - player.bet : 0;
  if (added > 0) {
    Object.assign(player, { bet: move.amount, chips: addChips(player.chips, -added) });
    table.pot = addChips(table.pot, added);
  }
  player.move = move.action;
  if (move.action === 'fold') player.status = 'folded';
  if (move.action === 'all_in') player.status = 'all_in';
}

/** `{players, pot, toAct}`, each player with their last `move` on this street. */
export function betting(scene) {
  const { pot, toAct } = scene.state?.gameState ?? {};
  const table = { players: seated(scene).map((player) => ({ ...player, move: null })), pot, toAct };
  const mover = (move) =>
    move.action !== 'top_up' && table.players.find((each) => samePlayer(idOf(each), move.playerId));
  // The state of our own turn comes in the middle of a street, and does not say who has checked.
  for (const move of scene.movesBeforeTurn.filter(mover)) mover(move).move = move.action;
  for (const move of scene.moves.filter(mover)) {
    apply(table, mover(move), move);
    // Only a server that names the player to act is known to list the players in their order of play.
    if (toAct != null) table.toAct = nextToAct(table.players, mover(move));
  }
  return table;
}
