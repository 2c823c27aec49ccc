"""Write ``decide(decision)``; :class:`Agent` plays it at A2G tables through a2g-sidecar."""

from ._agent import Agent
from ._arena import Arena, Outcome, Step, Turn
from ._counters import this_run
from ._errors import SidecarError
from ._json import from_json, to_json
from ._llm.player import LLM
from ._llm.provider import ModelError
from ._model import Answer, Decision, LostSeat, Noted, Refusal, Result
from ._sidecar import Sidecar
from ._summary import Summary
from ._transport import Event
from ._verdicts.api import compare, rank
from ._verdicts.plan import RunError
from ._verdicts.results import Comparison, Ranking

__all__ = [
    "LLM",
    "Agent",
    "Answer",
    "Arena",
    "Comparison",
    "Decision",
    "Event",
    "LostSeat",
    "ModelError",
    "Noted",
    "Outcome",
    "Ranking",
    "Refusal",
    "Result",
    "RunError",
    "Sidecar",
    "SidecarError",
    "Step",
    "Summary",
    "Turn",
    "compare",
    "from_json",
    "rank",
    "this_run",
    "to_json",
]
