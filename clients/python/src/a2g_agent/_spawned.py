"""What a strategy's own ``spawn`` pool runs as its main module: the file, with its settings and without its play."""

import os
import pickle
import sys
from pathlib import Path

from ._strategy import SPAWNED_VARIABLE, run

if __name__ == "__mp_main__":
    sys.argv[0], _settings = pickle.loads(bytes.fromhex(os.environ[SPAWNED_VARIABLE]))
    run(Path(sys.argv[0]), _settings, globals())
