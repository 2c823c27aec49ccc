import asyncio

import pytest

from a2g_agent import Summary
from a2g_agent._callbacks import Callbacks


@pytest.mark.parametrize("wait", [lambda callbacks: callbacks.catch_up(30), Callbacks.finish])
def test_a_callback_that_comes_just_as_a_wait_ends_is_not_taken_for_a_hang(wait, caplog):
    summary, called = Summary(), []
    callbacks = Callbacks("blackjack-1", summary)

    async def first(event):
        called.append(event)
        asyncio.get_running_loop().call_soon(callbacks.add, "on_event", called.append, "second")

    async def play():
        callbacks.add("on_event", first, "first")
        await wait(callbacks)
        await callbacks.finish()
        callbacks.close()

    asyncio.run(play())
    assert called == ["first", "second"]
    assert summary.errors == 0
    assert caplog.messages == []
