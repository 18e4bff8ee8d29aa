"""How often Python looks for garbage, in each of Sandarbh's processes."""

import atexit
import gc

# At Python's 700, the collector keeps walking the modules, the glossary and a file's words, all in use.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def collect_seldom() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Memory goes with the process. Taking the vocabulary apart first would add a second to a command.
    atexit.register(gc.freeze)
