"""Terms that mean the same in English, Marathi and Hindi. A row is one sense; a file's name is its kind."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

from index.errors import InvalidRequestError
from index.language.brands import Brand, Brands, brands_in, is_brand_list
from index.language.folding import fold
from index.language.sounds import spoken_key
from index.language.tokens import is_common, stem, without_ending, words
from index.language.word_lists import folded_word_list

COLUMNS = ("english", "marathi", "hindi", "romanised")
SUFFIX = ".csv"
# Where an unspoken vowel parts two like consonants, they are typed as a doubled one: शेततळे, "shettale".
_DOUBLED = re.compile(r"(.)\1")
_SHORT_STEM = 3
_NAMED_THINGS = ("crops", "pests", "products")
_SHIPPED = Path(__file__).parent / "glossary"


@dataclass(frozen=True, eq=False)
class Entry:
    """One sense, with its names in each language. `kind` is the name of the file that lists it."""

    kind: str
    english: tuple[str, ...]
    marathi: tuple[str, ...] = ()
    hindi: tuple[str, ...] = ()
    romanised: tuple[str, ...] = ()

    @property
    def forms(self) -> tuple[str, ...]:
        return (*self.english, *self.marathi, *self.hindi)


@dataclass(frozen=True)
class Mention:
    """A glossary term found in a text. `start` and `end` count the words of `tokens.words(text)`."""

    start: int
    end: int
    entries: tuple[Entry, ...]


class Glossary:
    def __init__(
        self, entries: Iterable[Entry], brands: Iterable[Brand] = (), usual: Mapping[str, str] | None = None
    ) -> None:
        self.entries = tuple(entries)
        # From the office's own name for a thing, with no spaces, to the one that the models know.
        self.usual = usual or {}
        # Apart from the terms, since so many brands are ordinary words too.
        self.brands = Brands(brands)
        # Keys have no spaces, since "white fly" and "whitefly", or बोंड अळी and बोंडअळी, are one term.
        self._exact: dict[str, dict[Entry, None]] = defaultdict(dict)
        self._stemmed: dict[str, dict[Entry, None]] = defaultdict(dict)
        self._prefixes: set[str] = set()
        for entry in self.entries:
            for form in entry.forms:
                self._add(entry, words(form))

    def find(self, text: str, kind: str | None = None) -> list[Mention]:
        """Finds the terms in a text, of one kind or of any."""
        return self.find_in(words(text), kind)

    def find_in(self, said: Sequence[str], kind: str | None = None) -> list[Mention]:
        """Finds terms among folded words: the longest, left to right, none overlapping another."""
        mentions, start = [], 0
        while start < len(said):
            if mention := self._longest_mention(said, start, kind):
                mentions.append(mention)
            start = mention.end if mention else start + 1
        return mentions

    def look_up(self, run: Sequence[str], kind: str | None = None) -> tuple[Entry, ...]:
        """The senses of exactly this run of words: as spelt, or else by their stems."""
        if all(map(is_common, run)):
            return ()
        joined = "".join(run)
        # Stems are cruder than this: cotton (कपाशी) and a deduction (कपात) share one.
        senses = self._exact.get(joined) or self._inflected(joined)
        if not senses and not is_common(run[0]) and not is_common(run[-1]):
            # Words with grammar between them are no compound: मूंग में फली is not मूंगफली.
            keys = (_phrase_key(run),) if any(map(is_common, run)) else _stemmed_keys(run)
            senses = next(filter(None, map(self._stemmed.get, keys)), {})
            senses = {entry: None for entry in senses if not _is_false_friend(run, entry)}
        return tuple(entry for entry in senses if kind in (None, entry.kind))

    def romanised(self, run: Sequence[str]) -> str | None:
        """The Devanagari term that the glossary lists these Latin words for."""
        return self._in_latin.listed.get("".join(run))

    def spoken_as(self, key: str) -> list[str]:
        """The Devanagari terms with this `spoken_key`."""
        return list(self._in_latin.spoken.get(key, ()))

    @cached_property
    def _in_latin(self) -> "_RomanisedTerms":
        """Only questions need these, so adding a document does not wait for them."""
        return _RomanisedTerms(self.entries)

    def _inflected(self, joined: str) -> dict[Entry, None]:
        """A case ending makes a word Marathi: वर्षातून is "in a year", and not Hindi's वर्षा, rain."""
        if not (senses := self._exact.get(without_ending(joined), {})):
            return senses
        root = stem(without_ending(joined))
        marathi = {
            e: None for e in self._stemmed.get(root, ()) if any(stem(fold(f)) == root for f in e.marathi)
        }
        return marathi if marathi and marathi.keys().isdisjoint(senses) else senses

    def _longest_mention(self, said: Sequence[str], start: int, kind: str | None) -> Mention | None:
        for end in range(self._farthest_end(said, start), start, -1):
            if entries := self.look_up(said[start:end], kind):
                return Mention(start, end, entries)
        return None

    def _farthest_end(self, said: Sequence[str], start: int) -> int:
        """The end of the longest run that some term could be."""
        end, joined, stems = start + 1, said[start], "" if is_common(said[start]) else stem(said[start])
        while end < len(said) and (joined in self._prefixes or (stems and stems in self._prefixes)):
            joined += said[end]
            stems += "" if is_common(said[end]) else stem(said[end])
            end += 1
        return end

    def _add(self, entry: Entry, run: list[str]) -> None:
        if not run:
            return
        self._exact["".join(run)][entry] = None
        stemmed = _stemmed_keys(run)
        for key in (*stemmed, _phrase_key(run)):
            self._stemmed[key][entry] = None
        for key in ("".join(run), *stemmed):
            # A prefix that is there already came with all the shorter ones.
            while (key := key[:-1]) and key not in self._prefixes:
                self._prefixes.add(key)


class _RomanisedTerms:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.spoken: dict[str, dict[str, None]] = defaultdict(dict)
        self.listed: dict[str, str] = {}
        for entry in entries:
            self._add(entry)

    def _add(self, entry: Entry) -> None:
        native = (*entry.marathi, *entry.hindi)
        keys = {spoken_key(form): form for form in reversed(native)}
        content_words = [word for word in " ".join(native).split() if not is_common(fold(word))]
        for term in (*native, *content_words):
            self.spoken[spoken_key(term)][term] = None
        for typed in entry.romanised if entry.forms else ():
            term = keys.get(spoken_key(typed), (native or entry.english)[0])
            self.listed.setdefault("".join(words(typed)), term)
            if spoken_key(typed) == _DOUBLED.sub(r"\1", spoken_key(term)):
                self.spoken[spoken_key(typed)][term] = None


def _is_false_friend(run: Sequence[str], entry: Entry) -> bool:
    """Whether a word only shares a stem with a crop's name: आले is "came", and आलू potato."""
    word = run[-1]
    if entry.kind != "crops" or word.isascii():
        return False
    if len(run) == 1 and len(stem(word)) <= _SHORT_STEM:  # Only the name itself will do, with a case ending.
        marathi = (fold(name) + link for name in entry.marathi for link in ("", "ा", "ां"))
        endings = {"त", "स", *folded_word_list("endings")}
        hindi = {
            fold(name).removesuffix("ा") + end for name in entry.hindi if name[-1] == "ा" for end in ("े", "ों")
        }
        return word not in hindi and not any(word.removeprefix(name) in endings for name in marathi)
    keys = set(_stemmed_keys(run))
    inflected = without_ending(word) != word
    return inflected and all(
        keys.isdisjoint(_stemmed_keys(words(form))) for form in (*entry.marathi, *entry.english)
    )


def _phrase_key(run: Sequence[str]) -> str:
    return " ".join(stem(word) for word in run if not is_common(word))


def _stemmed_keys(run: Sequence[str]) -> tuple[str, ...]:
    stems = _phrase_key(run).replace(" ", "")
    return (stems, stem("".join(run))) if len(run) > 1 else (stems,)


@cache
def default_glossary() -> Glossary:
    """The glossary that ships with Sandarbh."""
    files = {file.name: file.read_bytes() for file in _SHIPPED.glob(f"*{SUFFIX}")}
    return Glossary(entries_in(files), _brands_in(files))


def office_glossary(files: Mapping[str, bytes]) -> Glossary:
    """The terms in the office's own CSV files, followed by the shipped ones."""
    return _with_own_terms(tuple((name, content) for name, content in files.items() if name.endswith(SUFFIX)))


@lru_cache(4)
def _with_own_terms(files: tuple[tuple[str, bytes], ...]) -> Glossary:
    """A crop, pest or product that is shipped too becomes one entry, so that all its names mean one thing."""
    shipped, own = default_glossary(), []
    extended: dict[Entry, Entry] = {}
    usual: dict[str, str] = {}
    for entry in entries_in(dict(files)):
        senses = {form: shipped.look_up(words(form)) for form in (*entry.forms, *entry.romanised)}
        if name := next((form for form in entry.forms if senses[form]), next(iter(entry.forms), "")):
            usual |= {"".join(words(form)): name for form in senses if not senses[form] and form != name}
        same = {known for found in senses.values() for known in found}
        same = {known for known in same if known.kind == entry.kind} or same
        if len(same) == 1 and (entry.kind in _NAMED_THINGS or next(iter(same)).kind in _NAMED_THINGS):
            known = same.pop()
            extended[known] = _joined(extended.get(known, known), entry)
        else:
            own.append(entry)
    brands = _brands_in(dict(files))
    if not (own or extended or brands):
        return shipped
    entries = [*own, *(extended.get(entry, entry) for entry in shipped.entries)]
    return Glossary(entries, [*brands, *shipped.brands.all], usual)


def _joined(one: Entry, other: Entry) -> Entry:
    names = (tuple(dict.fromkeys((*getattr(one, column), *getattr(other, column)))) for column in COLUMNS)
    return Entry(one.kind, *names)


def entries_in(files: Mapping[str, bytes]) -> Iterator[Entry]:
    """Parses the glossaries among these files, and skips the other files."""
    for file, rows in _tables_in(files):
        if is_brand_list(rows):
            continue
        if not rows or tuple(name.strip().lower() for name in rows[0][: len(COLUMNS)]) != COLUMNS:
            raise InvalidRequestError(
                f"The glossary {file} must begin with the line {','.join(COLUMNS)}, or brand,product"
            )
        for row in rows[1:]:
            cells = [tuple(filter(None, map(str.strip, cell.split(";")))) for cell in row[: len(COLUMNS)]]
            if any(cells):
                yield Entry(file.removesuffix(SUFFIX), *cells)


def _brands_in(files: Mapping[str, bytes]) -> list[Brand]:
    return [
        brand for file, rows in _tables_in(files) if is_brand_list(rows) for brand in brands_in(file, rows)
    ]


def _tables_in(files: Mapping[str, bytes]) -> Iterator[tuple[str, list[list[str]]]]:
    for file in sorted(name for name in files if name.endswith(SUFFIX)):
        try:
            yield file, list(csv.reader(files[file].decode("utf-8-sig").splitlines()))
        except (UnicodeError, csv.Error) as error:
            raise InvalidRequestError(f"The glossary {file} must be saved as CSV UTF-8: {error}") from error
