// A round at one moment, made from its history entries. The live table and the replay both draw this.
import { isObject, objectsIn } from '../lib/json.js';
import { addChips } from './parts.js';

const MAX_KEPT = 200;

export const NO_SCENE = {
  /** The latest state that the server sent, and the players' moves since. */
  state: null,
  moves: [],
  /** If that state came with our turn, the moves between the last broadcast state and it. */
  movesBeforeTurn: [],
  /** Our latest decision, open or not. A broadcast may lack what only its state shows. */
  lastDecision: null,
  decision: null,
  /** What we sent or had refused, each with how long it took and any failure. */
  actions: [],
  /** The prices of our actions, as the sidecar counted them. */
  staked: 0,
  /** Everyone's moves in the round. */
  allMoves: [],
  result: null,
  /** Our net by that result, as the sidecar counted it. The entries of earlier releases have none. */
  net: null,
  netSource: null,
  fairness: null,
};

export const showsTable = ({ state, result }) => state != null || Boolean(result);

/** The entries of our actions that were sent and have not failed. */
export const sentActions = ({ actions }) => actions.filter(({ type, failure }) => type === 'action' && !failure);

const plus = (list, item) => [...list.slice(1 - MAX_KEPT), item];

function withoutOffers(state) {
  if (!isObject(state)) return state;
  const { availableActions: _offers, ...rest } = state;
  return rest;
}

/** Some servers nest the action in the broadcast. */
export const moveOf = (payload) =>
  isObject(payload) && isObject(payload.action) ? { playerId: payload.playerId, ...payload.action } : payload;

function acted(scene, entry) {
  const decision = scene.lastDecision?.decisionId === entry.decisionId ? scene.lastDecision : null;
  const type = entry.action?.action;
  const offers = objectsIn(decision?.availableActions).filter((offer) => offer.type === type);
  const action = {
    ...entry,
    tookMs: decision?.at ? Date.parse(entry.at) - Date.parse(decision.at) : null,
    offeredPrice: offers.length === 1 ? (offers[0].callAmount ?? offers[0].cost) : null,
    isDefault: entry.automatic || type === decision?.defaultAction,
  };
  const actions = plus(scene.actions, action);
  if (entry.type === 'action_refused') return { ...scene, actions };
  // The arena's rounds have no prices, and no entry that closes a turn.
  const staked = entry.staked ?? addChips(scene.staked, Number(action.offeredPrice ?? entry.action?.amount) || 0);
  const endsTurn = scene.decision?.kind === 'turn' && scene.decision.decisionId === entry.decisionId;
  return { ...scene, actions, staked, decision: endsTurn ? null : scene.decision };
}

function updated(scene, payload) {
  const state = withoutOffers(payload);
  const isOurTurn = scene.decision && isObject(state) && isObject(scene.state);
  return { ...scene, state: isOurTurn ? { ...scene.state, ...state } : state, moves: [], movesBeforeTurn: [] };
}

function asked(scene, decision) {
  const state = decision.gameState;
  const movesBeforeTurn = [...scene.movesBeforeTurn, ...scene.moves].slice(-MAX_KEPT);
  return { ...scene, state, lastDecision: decision, moves: [], movesBeforeTurn, decision };
}

export function advance(scene, entry) {
  switch (entry.type) {
    case 'table_update':
      return updated(scene, entry.payload);
    case 'decision':
      return asked(scene, entry);
    case 'decision_closed':
      return scene.decision?.decisionId === entry.decisionId ? { ...scene, decision: null } : scene;
    case 'player_action': {
      const move = moveOf(entry.payload);
      return isObject(move)
        ? { ...scene, moves: plus(scene.moves, move), allMoves: plus(scene.allMoves, move) }
        : scene;
    }
    case 'action':
    case 'action_refused':
      return acted(scene, entry);
    case 'action_failed': {
      const marked = (action) => (action.actionId === entry.actionId ? { ...action, failure: entry } : action);
      return { ...scene, actions: scene.actions.map(marked), staked: entry.staked ?? scene.staked };
    }
    case 'result': {
      const { payload: result, net, netSource, staked = scene.staked } = entry;
      return { ...scene, result, net, netSource, staked, decision: null };
    }
    case 'fairness':
      return { ...scene, fairness: entry };
    default:
      return scene;
  }
}
