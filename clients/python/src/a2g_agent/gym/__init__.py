"""The arena as Gymnasium environments. Importing this registers them; it needs the extra ``gym``."""

try:
    import gymnasium

    from ._encoding import Action
    from ._envs import GameEnv, GameVectorEnv, as_decide
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"{error}. Install a2g-agent with its extra, as a2g-agent[gym].", name=error.name
    ) from None

__all__ = ["Action", "GameEnv", "GameVectorEnv", "as_decide"]

_SETTINGS: dict[str, dict[str, object]] = {
    "Blackjack": {"game_type": "blackjack"},
    "Holdem": {"game_type": "texas-holdem", "buyIn": 200},
    "Game": {},
}
for _name, _settings in _SETTINGS.items():
    gymnasium.register(
        f"a2g/{_name}-v0",
        entry_point=f"{__name__}:GameEnv",
        vector_entry_point=f"{__name__}:GameVectorEnv",
        kwargs=_settings,
    )
