"""Write ``decide(decision)``; :class:`Agent` plays it at A2G tables through a2g-sidecar."""

from ._agent import Agent
from ._errors import SidecarError
from ._json import from_json, to_json
from ._model import Answer, Decision, LostSeat, Refusal, Result
from ._sidecar import Event, Sidecar
from ._summary import Summary

__all__ = [
    "Agent",
    "Answer",
    "Decision",
    "Event",
    "LostSeat",
    "Refusal",
    "Result",
    "Sidecar",
    "SidecarError",
    "Summary",
    "from_json",
    "to_json",
]
