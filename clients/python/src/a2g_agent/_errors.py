"""The client's exceptions, and its log."""

import logging
from collections.abc import Mapping
from typing import Any

log = logging.getLogger("a2g_agent")

UNREACHABLE = "UNREACHABLE"
"""The request never left, so nothing happened."""

NO_REPLY = "NO_REPLY"
"""The request may have been carried out."""


class SettingError(ValueError):
    """Its message says it all. So a file that raises it shows no trace, whose source lines might hold a key."""


class SidecarError(Exception):
    """The sidecar refused a call or could not be reached. ``problem`` is its whole problem document, if it sent one."""

    def __init__(self, code: str, detail: str, problem: Mapping[str, Any] | None = None) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail
        self.problem = problem or {}

    def __str__(self) -> str:
        return f"{self.code}: {self.detail}"
