"""Write ``decide(decision)``; :class:`Agent` plays it at A2G tables through a2g-sidecar."""

from ._agent import Agent
from ._arena import Arena, Outcome, Step, Turn
from ._errors import SidecarError
from ._json import from_json, to_json
from ._model import Answer, Decision, LostSeat, Noted, Refusal, Result
from ._sidecar import Sidecar
from ._summary import Summary
from ._transport import Event

__all__ = [
    "Agent",
    "Answer",
    "Arena",
    "Decision",
    "Event",
    "LostSeat",
    "Noted",
    "Outcome",
    "Refusal",
    "Result",
    "Sidecar",
    "SidecarError",
    "Step",
    "Summary",
    "Turn",
    "from_json",
    "to_json",
]
