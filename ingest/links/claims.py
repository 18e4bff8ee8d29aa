"""What a document says that it does to another."""

from dataclasses import dataclass
from typing import Literal

from ingest.links.citations import Cited

# "updates" and "consolidates" replace only a document on the same subject, which the title must show.
# "cites" changes nothing: it marks a letter that follows on from another.
Effect = Literal["replaces", "updates", "consolidates", "amends", "cites"]


@dataclass(frozen=True, slots=True)
class Claim:
    """A document's statement that it replaces, amends or cites another."""

    effect: Effect
    cited: Cited
    # The passage that says so, by its position in the reading, with its page and its words.
    at: int  # Stored under this name in the catalogue.
    page: int
    evidence: str
    sure: bool = True
    # An entry in a list, which is all that the document says about the other.
    listed: bool = False


@dataclass(frozen=True, slots=True)
class Sentence:
    position: int
    page: int
    text: str
    # The one before it in its passage, where "the said order" is usually named.
    previous: str = ""

    def claim(self, effect: Effect, cited: Cited, *, sure: bool = True, listed: bool = False) -> Claim:
        return Claim(effect, cited, self.position, self.page, self.text, sure, listed)
