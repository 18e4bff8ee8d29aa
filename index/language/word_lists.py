"""The plain word lists kept beside this module."""

from functools import cache
from importlib.resources import files

from index.language.folding import fold


@cache
def word_list(name: str) -> frozenset[str]:
    """The words in words/NAME.txt. Lines that begin with "#" are comments."""
    lines = (files("index.language") / "words" / f"{name}.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


@cache
def folded_word_list(name: str) -> frozenset[str]:
    return frozenset(map(fold, word_list(name)))
