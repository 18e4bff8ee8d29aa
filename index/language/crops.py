"""The crops that a text names, in any language, with groups such as "vegetables" spelt out."""

import regex

from index.language.glossary import default_glossary
from index.language.word_lists import word_list

_GROUPS = {
    "vegetables": regex.compile(r"(?i)\bvegetables?\b(?! oil)|भाजीपाल|भाज्य|सब्ज़?[िी]"),
    # In the singular it is usually part of a pest's name, as in "fruit borer".
    "fruits": regex.compile(r"(?i)\bfruits\b|\bfruit (?:crop|tree)|फळ ?(?:पिक|पीक|झाड|बाग)|\bफलों"),
}
# Bengal gram is "gram" too, but not straight after a figure.
_WEIGHT = regex.compile(r"(?i)(?<=\d ?|\()grams?\b")


def crop_names(text: str) -> tuple[str, ...]:
    """The crops that a text names, by their first English names. A group keeps its own name."""
    mentions = default_glossary().find(_WEIGHT.sub("", text), "crops")
    named = [entry.english[0] for mention in mentions for entry in mention.entries]
    return tuple(dict.fromkeys([*named, *(group for group, said in _GROUPS.items() if said.search(text))]))


def crops_in(text: str) -> frozenset[str]:
    """The crops that a text names, with each group replaced by its members."""
    return frozenset(
        crop.replace("_", " ")
        for name in crop_names(text)
        for crop in (word_list(name) if name in _GROUPS else [name])
    )
