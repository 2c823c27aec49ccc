"""The Gymnasium environments, against the real sidecar."""

import pickle
import shutil
import sys
import warnings
from decimal import Decimal

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

import holdem
from a2g_agent import Arena, Decision, Refusal
from a2g_agent.gym import Action, as_decide
from a2g_agent.gym._opponents import load_opponent
from harness import BLACKJACK, HOLDEM, ROOT, ROULETTE, TOKEN, finish
from test_guide import blocks

CARDS, POKER, ANY = "a2g/Blackjack-v0", "a2g/Holdem-v0", "a2g/Game-v0"
SAME_ARENA = {CARDS: (BLACKJACK, 50, 5), POKER: (HOLDEM, 200, 2)}


@pytest.fixture(autouse=True)
def _at_the_sidecar(sidecar, monkeypatch):
    monkeypatch.setenv("A2G_SIDECAR_URL", sidecar.url)
    monkeypatch.setenv("A2G_API_TOKEN", TOKEN)
    yield
    assert sidecar.call("GET", "/arena")["arenas"] == []


def erratic(observation, mask):
    """Any action, masked ones too, by the observation alone."""
    return int(np.asarray(observation, float) @ np.arange(1, len(observation) + 1) * 1000 // 7) % len(mask)


def episodes(env, policy, count, seed=3):
    """The reward and the first observation of each."""
    played = []
    with env:
        for number in range(count):
            (first, info), ended = env.reset(seed=None if number else seed), False
            observation = first
            while not ended:
                observation, reward, ended, _, info = env.step(policy(observation, info["action_mask"]))
                assert observation in env.observation_space
                assert ended or reward == 0
            played.append((reward, first))
    return played


def rewards(*arguments):
    return [reward for reward, _ in episodes(*arguments)]


@pytest.mark.parametrize("name", [CARDS, POKER])
def test_gymnasiums_checker_has_no_complaint(name):
    with gymnasium.make(name) as env, warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env.unwrapped)


@pytest.mark.parametrize("name", [CARDS, POKER])
def test_a_policy_sees_and_wins_the_same_as_a_decide(name):
    game, buy_in, unit = SAME_ARENA[name]
    trained, deployed = [], []

    def watched(seen):
        return lambda observation, mask: seen.append((observation, mask)) or erratic(observation, mask)

    played = episodes(gymnasium.make(name), watched(trained), 150)
    outcomes = Arena(game, seed=3, deals=150, buyIn=buy_in).play(as_decide(watched(deployed), name))
    assert [reward for reward, _ in played] == [float(outcome.net) / unit for outcome in outcomes]
    assert data_equivalence([view for view in trained if view[0].any()], deployed, exact=True)


def test_a_round_without_a_move_is_an_episode():
    naturals = {reward for reward, first in episodes(gymnasium.make(CARDS), erratic, 150) if not first.any()}
    assert naturals >= {1.5, -1}
    walks = episodes(gymnasium.make(POKER, opponents=[lambda _: "fold"]), lambda *_: 0, 6)
    assert sorted((reward, first.any()) for reward, first in walks) == [(-0.5, True)] * 3 + [(0.5, False)] * 3


def test_a_masked_action_plays_the_cheapest_legal_one():
    def answer(name, action, *offers, default):
        env = gymnasium.make(name, observe=lambda _: 0, observation_space=spaces.Discrete(1))
        decide = as_decide(lambda *_: env.unwrapped.action_names.index(action), env)
        return decide(Decision(state={}, offers=offers, default_action=default))

    fold, check, call = {"type": "fold"}, {"type": "check"}, {"type": "call", "callAmount": 2}
    assert answer(POKER, "call", fold, check, default="fold") == "check"
    assert answer(POKER, "raise_pot", call, fold, {"type": "all_in", "cost": 3}, default="fold") == "fold"
    assert answer(CARDS, "split", {"type": "hit"}, {"type": "stand"}, default="stand") == "stand"


def test_a_refused_move_is_not_repeated():
    decide = as_decide(lambda *_: 2, CARDS)
    refusal = Refusal(code="LIMIT_EXCEEDED", message="", answer="double_down")
    assert (
        decide(Decision(state={}, offers=[{"type": "double_down", "cost": 5}, {"type": "stand"}], refusal=refusal))
        == "stand"
    )
    assert decide(Decision(state={}, offers=[{"type": "place_bet", "minBet": 5}], refusal=refusal)) is None


@pytest.mark.parametrize("name", [CARDS, POKER])
def test_a_reset_in_mid_episode_goes_on_to_the_next_deal(name):
    expected = [first for _, first in episodes(gymnasium.make(name), erratic, 30)]
    with pickle.loads(pickle.dumps(gymnasium.make(name).unwrapped)) as env:
        assert data_equivalence([env.reset(seed=None if number else 3)[0] for number in range(30)], expected)
        with pytest.raises(ValueError, match="is no action"):
            env.step(-1)
    with pytest.raises(ResetNeeded):
        env.step(0)


@pytest.mark.parametrize("name", [CARDS, POKER])
@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_the_vector_plays_the_same_deals_in_every_autoreset_mode(name, mode):
    expected = rewards(gymnasium.make(name), erratic, 60)
    envs = gymnasium.make_vec(name, 8, autoreset_mode=mode, luck=True)
    observations, info = envs.reset(seed=3)
    deals, following, found, over = list(range(8)), iter(range(8, 10_000)), {}, []
    while not found.keys() >= set(range(60)):
        assert observations in envs.observation_space
        observations, gains, ended, _, info = envs.step(list(map(erratic, observations, info["action_mask"])))
        assert not gains[~ended].any()
        found |= {deals[env]: gains[env] for env in np.flatnonzero(ended)}
        if mode is AutoresetMode.SAME_STEP and ended.any():
            assert [last is not None for last in info["final_obs"]] == list(ended) == list(info["final_info"]["_luck"])
        if mode is AutoresetMode.DISABLED and ended.any():
            with pytest.raises(ResetNeeded):
                envs.step([0] * 8)
            observations, info = envs.reset(options={"reset_mask": ended})
        for env in over if mode is AutoresetMode.NEXT_STEP else np.flatnonzero(ended):
            deals[env] = next(following)
        over = np.flatnonzero(ended)
    envs.close()
    assert [found[deal] for deal in range(60)] == expected


def test_a_large_vector_uses_two_arenas_and_outlives_a_lost_reply(relay):
    envs = gymnasium.make_vec(CARDS, 65, url=relay.url)
    envs.reset(seed=3)
    relay.lose_next_reply_to("stand")
    gains = envs.step(np.zeros(65, int))[1]
    envs.close()
    decide = as_decide(lambda *_: 0, CARDS)
    halves = [Arena(BLACKJACK, seed=3, firstDeal=first, deals=deals) for first, deals in [(1, 33), (10**12 + 1, 32)]]
    assert list(gains) == [float(outcome.net) / 5 for arena in halves for outcome in arena.play(decide)]
    assert relay.sent.count(b"/step") == 3  # one for each arena, and one of those again


def test_gymnasiums_own_vectors_and_statistics_work():
    totals = []
    for mode in ("sync", "async", "vector_entry_point"):
        envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec(CARDS, 2, mode))
        envs.reset(seed=1)
        totals.append(sum(envs.step(np.zeros(2, int))[1].sum() for _ in range(40)))
        envs.close()
        assert (envs.episode_count, sum(envs.return_queue)) == (40, totals[-1])
    assert totals[0] == totals[1]


def test_the_generic_environment_takes_a_game_and_its_encoding():
    def bet(colour):
        return Action(colour, lambda decision: {"action": "place_bet", "betType": colour, "amount": Decimal(10)})

    def observe(decision):
        assert type(decision.offers[0]["minBet"]) is Decimal
        return {"open": 1}

    settings = {"game_type": ROULETTE, "observe": observe, "actions": [bet("red"), bet("black")], "unit": 10}
    settings["observation_space"] = spaces.Dict({"open": spaces.Discrete(2)})
    red, black = (rewards(gymnasium.make(ANY, **settings), lambda *_, index=index: index, 20) for index in (0, 1))
    assert set(zip(red, black, strict=True)) - {(-1, -1)} == {(1, -1), (-1, 1)}
    assert rewards(gymnasium.make(ANY, **settings, subtract_luck=True), lambda *_: 0, 5) == pytest.approx(
        [-1 / 37] * 5, abs=1e-5
    )
    envs = gymnasium.make_vec(ANY, 3, **settings, luck=True)
    assert envs.reset(seed=3)[0] in envs.observation_space
    _, gains, _, _, info = envs.step([0, 0, 0])
    envs.close()
    assert list(gains) == red[:3]
    assert gains - info["luck"] == pytest.approx([-1 / 37] * 3, abs=1e-5)


def test_a_strategy_file_takes_the_other_seat(tmp_path):
    (tmp_path / "rival.py").write_text(
        "import holdem, pathlib\n"
        "async def decide(decision):\n"
        "    assert decision.round['steps']\n"
        "    return holdem.decide(decision)\n"
        "def on_result(result):\n"
        "    with pathlib.Path(__file__).with_suffix('.txt').open('a') as nets: print(result.net, file=nets)\n"
    )
    ours = rewards(gymnasium.make(POKER, opponents=[tmp_path / "rival.py"], rake=False), erratic, 20)
    assert [-float(net) / 2 for net in (tmp_path / "rival.txt").read_text().split()][:20] == ours
    assert rewards(gymnasium.make(POKER, opponents=[holdem.decide], rake=False), erratic, 20) == ours


def test_each_opponent_has_its_own_helpers_and_the_trainer_stays_main(tmp_path, write):
    main = sys.modules["__main__"]
    for move in "fold", "call":
        write(f"{move}/rival_chart.py", f"MOVE = {move!r}")
        write(f"{move}/bot.py", "from rival_chart import MOVE\ndef decide(_): return MOVE")
    rivals = [load_opponent(tmp_path / move / "bot.py") for move in ("fold", "call")]
    assert [rival.decide(None) for rival in rivals] == ["fold", "call"]
    assert sys.modules["__main__"] is main


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        (ANY, {}, "needs game_type"),
        (CARDS, {"observe": len}, "together"),
        (CARDS, {"actions": "hit"}, "must be a list"),
        (CARDS, {"seed": 1}, "reset"),
        (POKER, {"opponents": ["absent.py"]}, "absent.py could not be loaded"),
        (POKER, {"actions": ["raise"]}, "refused 'raise'"),
        (POKER, {"actions": [Action("much", lambda _: {"action": "raise", "amount": 9999})]}, "refused .*9999"),
    ],
)
def test_a_wrong_setting_is_named(name, settings, message):
    with pytest.raises((TypeError, ValueError), match=message):
        episodes(gymnasium.make(name, **settings), lambda *_: 0, 5)


def test_a_wrapper_that_live_play_would_lack_is_refused():
    with pytest.raises(ValueError, match="FlattenObservation changes"):
        as_decide(erratic, gymnasium.wrappers.FlattenObservation(gymnasium.make(CARDS)))


def test_the_example_trains_and_then_plays_live(sidecar, tmp_path):
    example = shutil.copy(ROOT / "examples" / "learn_blackjack.py", tmp_path)
    assert "a round gains" in sidecar.run_program(example, "10000")
    stand, hit = np.load(tmp_path / "learn_blackjack.npy")[20, 2:, 0, 1, :, :2].sum(axis=(0, 1))
    assert stand > 0 > hit
    printed = finish(sidecar.start_command("play", example, "--game", BLACKJACK, "--rounds", "10"))
    assert "timeouts 0, refusals 0, errors 0" in printed


def test_the_manuals_code_runs(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    for code in blocks(ROOT / "docs" / "arena.md", "python"):
        exec(code, {})
    assert "rounds 10, " in capsys.readouterr().out
