"""Lets a language model play any game: the rules and the tools come from the sidecar.

With OPENAI_BASE_URL set, --model is a name at that Chat endpoint. Otherwise it is one of --provider's own.
For the a2g-agent commands, set LLM_MODEL to PROVIDER/NAME.
"""

import json
import os
import sys
from typing import Any

import command_line
from a2g_agent import LLM, Agent, ModelError

MODEL = os.environ.get("LLM_MODEL", "")
PROMPT = "Play to win chips. Give your reason in one sentence."


def json_object(text: str) -> dict[str, Any]:
    return {**json.loads(text)}


def main(game: str, model: str, provider: str, rounds: int, options: dict[str, Any], **budget: Any) -> None:
    api = "chat" if os.environ.get("OPENAI_BASE_URL") else provider
    try:
        player = LLM(f"{api}/{model}", PROMPT, tool_style=provider, **budget, **options)
        print(summary := Agent(player, game, rounds=rounds, on_result=command_line.show).run())
    except (ModelError, ValueError) as error:
        sys.exit(str(error))
    if summary.failed:
        sys.exit(f"Stopped: {summary.stop_reason!r}")


if __name__ == "__main__":
    parser = command_line.parser(__doc__)
    parser.add_argument("game", help="any game type that the server lists")
    parser.add_argument("--model", required=True, help="the model's name")
    parser.add_argument("--provider", choices=("openai", "anthropic", "gemini"), default="openai", help="its maker")
    parser.add_argument("--max-total-tokens", type=int, help="a cap for the whole run")
    parser.add_argument("--options", type=json_object, default={}, help="the provider's own, as a JSON object")
    with command_line.short_errors():
        main(**vars(parser.parse_args()))
else:
    decide = LLM(MODEL or sys.exit("Set LLM_MODEL to PROVIDER/NAME"), prompt=PROMPT)
