import pytest

from a2g_agent import Summary
from a2g_agent._callbacks import Callbacks
from a2g_agent._calls import Caller
from a2g_agent._user_thread import UserThread


@pytest.mark.parametrize("wait", [lambda callbacks: callbacks.catch_up(30), Callbacks.finish])
def test_a_callback_that_comes_just_as_a_wait_ends_is_not_taken_for_a_hang(wait, caplog):
    summary, called = Summary(), []
    user = UserThread()
    callbacks = Callbacks("blackjack-1", summary, Caller(user, 1))

    async def play():
        callbacks.add("on_event", called.append, "first")
        callbacks._task.add_done_callback(lambda _: callbacks.add("on_event", called.append, "second"))
        await wait(callbacks)
        await callbacks.finish()
        callbacks.close()

    user.run(play())
    assert called == ["first", "second"]
    assert summary.errors == 0
    assert caplog.messages == []
