"""Reads supersession and amendment from English sentences."""

from collections.abc import Iterator, Mapping, Sequence

import regex

from index.language.word_lists import word_list
from ingest.links.citations import Cited, find_citations
from ingest.links.claims import Claim, Effect, Sentence
from ingest.links.reference_list import pointed_at

ENDED = r"(?:repealed|super[sc]eded|withdrawn|cancell?ed|rescinded|revoked|annulled)"
NEGATED = regex.compile(r"(?i)\b(?:not|nothing|neither|nor|never|if|unless|until|proposed?|whether)\b|n't\b")
PART = regex.compile(
    r"(?i)\b(?:some of|certain|partial(?:ly)?|partly|in part|to the extent|in ?so ?far as|except|only"
    r"|relevant|(?:para(?:graph)?|clause|section|item|chapter|rule)s?"
    r"\.? ?(?:nos?\.? ?)?\(?(?:\d|[ivx]+\b|[a-z]\.\d))"
)
_ANNEX_OF = regex.compile(r"(?i)\b(?:annex(?:ure)?|appendix|schedule|table)\b[ \w-]{0,6} (?:of|to)\b")
_ENDS_WHAT_FOLLOWS = regex.compile(
    r"(?i)\bin (?:partial )?super[sc]ession (?:of|to)\b"
    # The verb is sought first, since looking back from every letter is slow.
    r"|\b(?:super[sc]edes?|replaces?|repeals?|rescinds?|cancels?|withdraws?|revokes?)\b"
    r"(?<=\b(?:this|these|it|we|hereby)\b.{0,200}\b\w+)(?<!(?:such|the|of|to) \w+)"
)
_ENDS_WHAT_PRECEDES = regex.compile(
    rf"(?i)\b(?:stands?|is|are|(?:shall|will) (?:stand|be))(?: (?:hereby|being|now|accordingly|therefore"
    rf"|treated as|deemed(?: to be)?))* (?:{ENDED}|replaced(?= by (?:this|these)))"
    r"|\b(?:(?:shall|will) )?(?:ceases? to (?:have effect|apply|operate|be)|(?:(?:is|are) )?no longer"
    r" (?:be )?(?:in force|valid|appl(?:y|ies|icable)|operative))\b"
)
_BY_ANOTHER = regex.compile(r"(?i) (?:by|vide)\b(?! (?:this|these)\b)")
_CHANGES_WHAT_FOLLOWS = regex.compile(
    r"(?i)\bin (?:partial )?(?:modification|amendment) (?:of|to)\b|\b(?:corrigendum|addendum) to\b"
    r"|\b(?:amends?|modif(?:y|ies))\b(?<=\b(?:this|these|hereby)\b.{0,60}\b\w+)"
)
_CHANGES_WHAT_PRECEDES = regex.compile(
    r"(?i)\b(?:stands?|is|are|shall (?:stand|be)|ha(?:s|ve) been)(?: hereby)? "
    r"(?:amended|modified|revised|substituted|deleted|omitted|corrected|extended)\b(?! (?:vide|from time))"
    r"|\b(?:may|shall|should) (?:now )?(?:be )?read as\b"
    r"|\b(?:shall|will) (?:continue|remain in \w+) (?:for a further|up ?to|till)\b"
)
_DECIDED = regex.compile(r"(?i)\b(?:has been|is) (?:now )?decided\b|\bis (?:raised|reduced|extended)\b")
_UPDATED = regex.compile(r"(?i)\b(?:been (?:suitably )?updated|consolidates and updates|updated version)\b")
_REFERS = regex.compile(
    r"(?i)\b(?:please refer|attention\b.{0,90}\b(?:invited|drawn)|reference is (?:invited|made)"
    r"|with reference to|in continuation (?:of|to)|further to)\b"
)
_THE_SAID = regex.compile(
    r"(?i)\b(?:above\w*|said|aforesaid|that)[ -](?:\w+ ){0,2}(?:circular|order|direction|notification|letter)"
    r"|\b(?:circular|order|direction|notification|letter)s? (?:\w+ ){0,2}(?:above|ibid|under reference)"
)
_THE_EARLIER = regex.compile(r"(?i)\b(?:earlier|previous)\b.{0,40}\b(?:circular|direction|guideline|order)")
_NEW_CLAUSE = regex.compile(
    r"(?i);(?! (?:and )?\(?\w{1,3}\))|\b(?:but|while|whereas|however|read with|in terms of|in view of"
    r"|pursuant|consequent|following the|it (?:is|has)|hereby"
    r"|and (?:amends|modifies|supplements|shall|should|is|comes?))\b"
)
# The citation just before one of these is the subject of another clause.
_OWN_VERB = regex.compile(r"\b(?:remains?|continues?|shall|will|is|are|stands?|appl(?:y|ies))\b")
_ITS_SUBJECT = regex.compile(r"^\W*(?:on|regarding)\b.*(?:,|\band\b)|[‘“\"][^’”\"]*[’”\"]|\([^)]*\)")
_DOCUMENT_AS_SUBJECT = regex.compile(
    r"(?i)\W*(?:[\d.]+\)? )?(?:(?:our|the|this|head|office|government) )*"
    r"(?:circular|order|letter|notification|resolution)\W*(?:no\W*)?"
)
_DOES_SOMETHING = regex.compile(r"(?i),? (?:is|are|shall|will|stands?|may|must|should)\b")
_LEAVES_IT_STANDING = regex.compile(
    r"(?i)\b(?:continue|remain|appl(?:y|icable)|in force|enclosed|attached|available|read|follow|refer"
    r"|reproduc"
    r"|reiterat|unchanged|compl(?:y|ied)|adhere|noted?\b|brought|relevant)"
)
# A letter says what it changes at its start. Further on, the same words are about its own subject.
_OPENING_PASSAGES = 3
_DECIDING_PASSAGES = 7


def english_claims(sentences: Sequence[Sentence], listed: Mapping[int, Cited]) -> Iterator[Claim]:
    """The claims that English sentences make. `listed` is the document's reference list."""
    opening = [
        (sentence, citation.cited)
        for sentence in sentences
        if sentence.position <= _OPENING_PASSAGES and _REFERS.search(sentence.text)
        for citation in find_citations(sentence.text)
    ]
    yield from (sentence.claim("cites", cited) for sentence, cited in opening)
    referred = [cited for _, cited in opening] or list(listed.values())
    for sentence in sentences:
        if ending := ended_by(sentence.text):
            yield from _endings(sentence, ending, referred, listed)
        elif sentence.position <= _DECIDING_PASSAGES and _UPDATED.search(sentence.text):
            yield from (sentence.claim("updates", cited) for cited in referred)
        changes = list(_changes(sentence, referred))
        yield from changes or ([] if ending else _unknown_effect(sentence))


def ended_by(sentence: str) -> str | None:
    """The words for whatever the sentence itself puts an end to."""
    if (verb := _ENDS_WHAT_FOLLOWS.search(sentence)) and not NEGATED.search(sentence, 0, verb.start()):
        rest = sentence[verb.end() :]
        clause = _NEW_CLAUSE.search(rest) or NEGATED.search(rest)
        partly = "partly " if regex.search(r"(?i)\bpart(?:ial|ly)", sentence[: verb.end()]) else ""
        return partly + rest[: clause.start() if clause else None]
    if (verb := _ENDS_WHAT_PRECEDES.search(sentence)) and not NEGATED.search(sentence, 0, verb.start()):
        if _BY_ANOTHER.match(sentence, verb.end()):
            return None
        limit = PART.search(sentence, verb.end())
        return ("partly " if limit else "") + _last_clause(sentence[: verb.start()])
    return None


def _last_clause(text: str) -> str:
    start = max((verb.end() for verb in _OWN_VERB.finditer(text)), default=0)
    return regex.sub(r"^.{0,30}?(?:\b(?:and|but|while)\b|;)", "", text[start:]) if start else text


def _endings(
    sentence: Sentence, ended: str, referred: Sequence[Cited], listed: Mapping[int, Cited]
) -> Iterator[Claim]:
    effect: Effect = "amends" if PART.search(ended) or _ANNEX_OF.search(ended) else "replaces"
    citations, reached, sure = find_citations(ended), 0, True
    if len(citations) > 1 and _OWN_VERB.search(ended, citations[-1].end):
        citations.pop()
    for citation in citations:
        # "The rebate allowed by circular 7 is withdrawn" may leave the rest of circular 7 standing.
        sure = sure and (effect == "amends" or _only_names(ended[reached : citation.start], citation.cited))
        yield sentence.claim(effect, citation.cited, sure=sure)
        reached = citation.end
    if citations:
        return
    if pointed := pointed_at(ended, listed):
        yield from (sentence.claim(effect, cited) for cited in pointed)
    elif said := _THE_SAID.search(ended):
        named = [citation.cited for citation in find_citations(sentence.previous)] or referred
        sure = len(named) == 1 and (effect == "amends" or _only_names(ended[: said.start()], Cited()))
        yield from (sentence.claim(effect, cited, sure=sure) for cited in named)
    elif _THE_EARLIER.search(ended) and effect == "replaces":
        yield from (sentence.claim("updates", cited) for cited in referred)


def _only_names(words: str, cited: Cited) -> bool:
    """Whether the words before a citation do nothing but lead up to it."""
    if cited.name:
        words = regex.split(r"\b(?:Master|Reserve|[Cc]ircular|[Gg]uidelines|[Oo]rder)\b", words)[0]
    words = regex.sub(
        r"(?<=\b(?:namely|viz)\b).*|(?<=\b[Cc]ircular )on\b.*", "", _ITS_SUBJECT.sub(" ", words)
    )
    return set(regex.findall(r"(?<![\w.-])[a-z]{3,}\b", words)) <= word_list("citing")


def _unknown_effect(sentence: Sentence) -> Iterator[Claim]:
    """A doubtful claim, where a sentence does something to a document in words that no rule here knows.

    "Circular 7 is kept in abeyance" must reach an administrator, and so must every other way of saying it.
    """
    text = sentence.text
    if sentence.position <= _DECIDING_PASSAGES and _DOCUMENT_AS_SUBJECT.match(text):
        for citation in find_citations(text)[:1]:
            about_it = _DOCUMENT_AS_SUBJECT.fullmatch(text, 0, citation.start) and _DOES_SOMETHING.match(
                text, citation.end
            )
            known = _LEAVES_IT_STANDING.search(text, citation.end) or regex.search(
                rf"(?i){ENDED}|amended", text
            )
            if about_it and not known:
                yield sentence.claim("replaces", citation.cited, sure=False)


def _changes(sentence: Sentence, referred: Sequence[Cited]) -> Iterator[Claim]:
    text, changed = sentence.text, None
    if verb := _CHANGES_WHAT_FOLLOWS.search(text):
        changed = find_citations(text[verb.end() :])[:1]
    elif verb := _CHANGES_WHAT_PRECEDES.search(text):
        changed = find_citations(text[: verb.start()])[-1:]
    else:
        verb = _DECIDED.search(text)
    if not verb or NEGATED.search(text, 0, verb.start()):
        return
    if changed:
        yield sentence.claim("amends", changed[0].cited)
    elif sentence.position <= _DECIDING_PASSAGES:
        yield from (sentence.claim("amends", cited, sure=len(referred) == 1) for cited in referred)
