"""Tells what a line near the head of a document is for."""

import regex

from index.language.folding import fold
from ingest.facts.identity import identity_of
from ingest.structure.contents import is_contents_title
from ingest.structure.layout import TextLine
from ingest.structure.markers import marker_of

# "Sub-limit", "Re-sowing", "Re. 1" and "विषय-सूची" are words, not labels.
SUBJECT_LABEL = regex.compile(
    r"(?i)(?:sub(?![-–]\w| ?[-–] ?(?-i:\p{Ll})|\. ?(?:total|division|registrar|inspector)\b)|re(?=\.? ?:)"
    r"|subject(?!-(?:wise|matter))|विषय(?! ?[-–] ?(?:सू|वस्तु|वार)))(?:\b|(?=ः)) ?(?:[.:ः–—-] ?)+"
)
# The patterns below are for folded text.
_SALUTATION = regex.compile(
    r"(?:(?:dear|respected|madam|sirs?|महोदया?|महाशय|प्रिय)\b[\s/,(]*+(?:or )?(?:s\))?)+\W*|dear [\w .]{3,30},"
)
_TO = regex.compile(r"(?:to|प्रति|सेवा में)(?:\W*$| ?[,:])")
_ADDRESSEE = regex.compile(r"the (?:chair|managing|chief|general|branch|director|principal)|all |सर्व |सभि ")
_LETTERHEAD = regex.compile(
    r"www\.|@| \| .* \| |\b\d{3} ?\d{3}\b(?: \(\w+\))?\W*$|- ?\d{3} ?\d{3}, \W?\w+\W*$|^बेटि (?:बचाओ|पढाओ)"
    r"|\.(?:gov|nic)\.in\b|^\W*सत्यमेव |^national portal"
    r"|^(?:\d+ )?(?:the gazette of|भारत का राजपत्र|असाधारण|extraordinary\W*$|published by auth|प्राधिकार से)"
    r"|^(?:part|भाग) [ivl]+\W+(?:sec|खंड)"
    r"|^\W*(?:reserve bank of india|government of \w+|भारत सरकार|महाराष्ट्र शासन|(?:central|head) office)\W*$"
    r"|^\W*(?:ministry|department|directorate|(?:head )?office) (?:of|:)|\b(?:institute (?:for|of)|board &) "
    r"|(?:department|division|section|विभाग|मंत्रालय|\bbank|\bltd|\blimited|बैंक|बेंक|मर्यादित|मर्या|लिमिटेड"
    r"|university|institute|\bcell|\bsanstha(?:\Ws)?|विद्यापिठ|विश्वविद्यालय|संस्थान)\W*(?:, \S+){0,2}$"
)
# Without spaces, since these are often set letter by letter.
_KIND = regex.compile(
    r"\W*(?:circular|notification|office(?:order|memorandum)|परिपत्रक|परिपत्र|अधिसुचना|कार्यालय(?:िन)?आदेश)\W*"
)
_SENTENCE = regex.compile(
    r"\b(?:is|are|was|has|have|shall|will|should|please|hereby|refer)\b|(?:आहे|आहेत|होत[ािे]|ाव[ािे]|है|हैं)[.।]"
)
_AMOUNT = regex.compile(
    r"(?:₹|\b(?:rs|inr|रु|रुपये))[ .]{0,2}\d|\d ?(?:%|(?:per ?cent|lakh|crore|days|months|years|kg|ml"
    r"|टक्के|प्रतिशत|लाख|दिवस|दिन|महिने|वर्षे)\b)"
)
_LABEL = regex.compile(r"[\p{L}\p{M} ]{3,40}: \w")
_CONTACT = regex.compile(
    r"\b(?:tel|telephone|phone|ph|fax|mail|email|web|website|office|address|cin|gstin|pin|mob|mobile"
    r"|दुरध्वनि|दुरभाष|फोन|फैक्स|मेल|पत्ता|कार्यालय)\b"
)
_PHONE_AND_MAIL = regex.compile(r"^[\d+ ,-]*+\S*@\S+ ?")
_MIN_PROSE_WORDS = 11


def is_salutation(line: TextLine) -> bool:
    return bool(_SALUTATION.fullmatch(fold(line.text)))


def is_letterhead(line: TextLine) -> bool:
    return bool(_LETTERHEAD.search(fold(line.text))) and not is_prose(line)


def gives_amount(text: str) -> bool:
    return bool(_AMOUNT.search(fold(text)))


def states_something(line: TextLine) -> bool:
    """Whether a line gives an amount or a particular, such as "Margin: nil", as letter paper never does."""
    text = _PHONE_AND_MAIL.sub("", fold(line.text))
    return gives_amount(line.text) or bool(_LABEL.match(text) and not _CONTACT.search(text))


def opens_address(line: TextLine) -> bool:
    return bool(_TO.match(fold(line.text)))


def is_addressee(line: TextLine) -> bool:
    return opens_address(line) or bool(_ADDRESSEE.match(fold(line.text)))


def is_form(line: TextLine) -> bool:
    """Whether a line is a bare "To," or "Circular", which says nothing of this document."""
    text = fold(line.text)
    return bool(_TO.fullmatch(text) or _KIND.fullmatch(text.replace(" ", "")))


def is_sentence(text: str) -> bool:
    return bool(_SENTENCE.search(fold(text)))


def is_prose(line: TextLine) -> bool:
    return is_sentence(line.text) and not line.bold and not SUBJECT_LABEL.match(line.text)


def starts_body(line: TextLine) -> bool:
    if SUBJECT_LABEL.match(line.text) or (identity_of(line.text) and not is_prose(line)):
        return False
    marker = marker_of(line.text) if len(line.words) > 1 else None
    if is_contents_title(line.text) or (marker and (marker.path or marker.is_bullet)) or is_prose(line):
        return True
    if len(line.segments(gap=2)) > 2:
        return True
    lower = sum(word.text.islower() or not word.text.isascii() for word in line.words)
    wordy = len(line.words) >= _MIN_PROSE_WORDS and lower > 0.6 * len(line.words)
    return wordy and not line.bold and not is_addressee(line) and not is_letterhead(line)
