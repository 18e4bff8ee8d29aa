"""Answers a dose question with the rows for that crop, product, strength and pest, or with none."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise

from app.answer.doses.amounts import SEED_DRESSINGS
from app.answer.doses.grammar import Grammar
from app.answer.doses.matching import StoredDose
from app.answer.doses.remembered import doses_among
from app.answer.doses.request import WEEDS, DoseRequest, dose_request
from app.answer.outcome import Answered, Outcome, Quote, Refused
from app.answer.prose.telling_words import with_missing
from app.answer.question.concepts import Concept
from app.answer.question.question import Question
from app.answer.scoped_search import ScopedSearch
from index.catalogue.passages import StoredPassage
from index.language.glossary import Glossary
from index.language.products import identity
from index.language.tokens import stemmed_word_list, terms, words
from ingest.links.bans import ban_entries

# No one product, or crop, has this many rows in the national lists.
_MAX_CANDIDATES = 1000
_CROPS_OFFERED = 8


def look_up_dose(
    question: Question, scoped_search: ScopedSearch, glossary: Glossary, *, chatty: bool
) -> Outcome | None:
    """None when the question is not for a dose, and search should have it.

    A `chatty` asker, as a farmer is, tells of much besides the question, so other words are let be.
    """
    request = dose_request(question, glossary)
    if not (request.products or request.pests):
        return None
    found = scoped_search.ids_naming(request.products or (*request.crops, *request.pests), _MAX_CANDIDATES)
    if request.asks_if_banned:
        # A product on no ban list is not thereby allowed: only a row for the crop says that it is.
        sources = scoped_search.fetch(found)
        if entries := tuple(Quote.whole(source) for source in sources if _bans(source, request, glossary)):
            return Answered(entries, 1.0, entries)
        if not (request.products and request.crops):
            return None
    doses = doses_among(found, scoped_search, glossary, loose=chatty)
    request = _with_words_from_tables(request, doses, Grammar(question) if chatty else None)
    strangers = _possible_names(request, question) if chatty else _unknown_words(request, question)
    if strangers is None:
        return None
    if strangers:
        return Refused("not_found", ("unknown_name",), {"name": strangers[0].label})
    if not request.crops:
        return (
            Refused("clarify", ("which_crop",), {"crops": _likely_crops(doses, request)}) if doses else None
        )
    if fitting := _safe_for_intercrops([dose for dose in doses if _fits(dose, request)], request):
        rows = (Quote.whole(dose.source) for dose in _in_order(fitting, doses, request))
        quotes = with_missing(
            rows, question, [concept for concept in request.others if concept.importance == 1]
        )
        return Answered(quotes, 1.0, quotes)
    return Refused("not_found", ("no_row",), {"asked": str(request)})


def lacks_what_is_asked(question: Question, quotes: Sequence[Quote], glossary: Glossary) -> bool:
    """Whether quotes that a search found for a dose lack a telling word, other than one such as "remedy".

    Advice on another crop, pest or product reads much the same.
    """
    request = dose_request(question, glossary)
    asked = with_missing(
        quotes, question, (*request.products, *request.crops, *request.pests, *request.others)
    )
    return any(
        not {*quote.missing}.isdisjoint(same.missing) for quote, same in zip(quotes, asked, strict=True)
    )


def _unknown_words(request: DoseRequest, question: Question) -> list[Concept] | None:
    """The words that stop a dose. None if it is a question about something else."""
    strangers = [concept for concept in request.others if concept.unfamiliar]
    # Short of a product and a crop, any further word makes it a question about traps, symptoms or insurance.
    if not (request.products and request.crops) and len(request.others) > len(strangers):
        return None
    if request.products and request.crops and request.pests:
        # All that picks a row is named, so only a word that makes the pest another ("woolly aphid") matters.
        pests = {pest.said[0] for pest in request.pests}
        qualifiers = {before for before, word in pairwise(question.words) if word in pests}
        return [concept for concept in strangers if concept.said[-1] in qualifiers]
    return strangers


def _possible_names(request: DoseRequest, question: Question) -> list[Concept] | None:
    """The unknown words that may be the crop or the product.

    None if it is a question about something else.
    """
    grammar = Grammar(question)
    for_a_spray = request.products or grammar.has("spraying", "medicine")
    topics = ("scheme-talk",) if for_a_spray else ("scheme-talk", "not-a-remedy")
    # By the first sense alone, since among so many words one is sure to have such a sense too.
    said = {term for concept in request.others for term in terms(concept.english)}
    if any(said & stemmed_word_list(topic) for topic in topics):
        return None
    unknown = [concept for concept in request.others if concept.unfamiliar]
    return [
        concept
        for concept in unknown
        if (not request.crops and grammar.marks_as_crop(concept))
        or (not request.products and grammar.marks_as_product(concept))
    ]


def _likely_crops(doses: list[StoredDose], request: DoseRequest) -> str:
    """The crops with the most doses for what was asked, parted by semicolons."""
    fitting = (dose for dose in doses if dose.tabled and _fits_but_for_crop(dose, request))
    counted = Counter(name for dose in fitting for name in dose.crops.names)
    return ";".join(name for name, _ in counted.most_common(_CROPS_OFFERED))


def _bans(source: StoredPassage, request: DoseRequest, glossary: Glossary) -> bool:
    entries = ban_entries(source.document.facts.title, [source.passage], glossary)
    return any(identity(words(banned.product), glossary) in request.ingredients for _, banned in entries)


def _with_words_from_tables(
    request: DoseRequest, doses: list[StoredDose], grammar: Grammar | None
) -> DoseRequest:
    """The tables know crops and pests that the glossary lacks.

    Among a chatty message's many words some sound like those by chance, so there `grammar` must agree.
    """
    unlisted = [concept for concept in request.others if not concept.entries]
    if grammar and not grammar.is_keywords:
        places = {grammar.place_of(pest).start for pest in request.pests}
        unlisted = [
            c
            for c in unlisted
            if grammar.marks_as_crop(c)
            or (c.label.isascii() and (not places or grammar.place_of(c).stop in places))
        ]
    crops = request.crops or tuple(
        c for c in unlisted if any(dose.tabled and dose.is_on(c) for dose in doses)
    )
    marks = tuple(
        c for c in unlisted if c not in crops and any(dose.tabled and dose.pest.says(c) for dose in doses)
    )
    others = tuple(concept for concept in request.others if concept not in (*crops, *marks))
    return replace(request, crops=crops, pest_marks=marks, others=others)


def _fits(dose: StoredDose, request: DoseRequest) -> bool:
    return any(map(dose.is_on, request.crops)) and _fits_but_for_crop(dose, request)


def _fits_but_for_crop(dose: StoredDose, request: DoseRequest) -> bool:
    return (
        (not request.products or dose.is_of(request))
        and (not request.pests or any(map(dose.is_against, request.pests)))
        and all(map(dose.pest.says, request.pest_marks))
    )


def _safe_for_intercrops(fitting: list[StoredDose], request: DoseRequest) -> list[StoredDose]:
    """One crop's weedkiller may kill another that grows beside it."""
    if not any(pest.english in WEEDS for pest in request.pests):
        return fitting
    approved = [{dose.formulations for dose in fitting if dose.is_on(crop)} for crop in request.crops]
    return [dose for dose in fitting if all(dose.formulations in products for products in approved)]


def _in_order(fitting: list[StoredDose], doses: list[StoredDose], request: DoseRequest) -> list[StoredDose]:
    """The closest match first; then label tables before advice, later before earlier, single before mixed."""
    listed = Counter(dose.formulations for dose in doses)

    def order(dose: StoredDose) -> tuple[int, ...]:
        return (
            -sum(map(dose.is_against, request.pests)),
            # It is too late to dress the seed of a standing crop.
            not request.products and dose.formulations[0].code in SEED_DRESSINGS,
            not request.tried.isdisjoint(dose.formulations[0].ingredients),
            not any(map(dose.names, request.pests)),
            not dose.tabled,
            dose.loose,
            -(dose.source.document.facts.date or date.min).toordinal(),
            len(dose.formulations[0].ingredients) > 1,
            # With no strength given, the formulation with the most approved uses is the likeliest in hand.
            -listed[dose.formulations] if request.products else 0,
            dose.source.id,
        )

    return sorted(fitting, key=order)
