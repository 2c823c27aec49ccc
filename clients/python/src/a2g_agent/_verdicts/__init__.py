"""``compare`` and ``rank``: strategy files play the same deals in the arena, each in a process of its own.

``running`` splits a run into shares and scores them. ``processes`` plays one share, with a ``worker`` for each file.
In a worker, ``dealing`` steps the arena, ``seat`` turns its replies into the file's calls, and ``calls`` makes them.
"""
