from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from index.language.references import find_references, names_number, reference_parts, same_number

CIRCULAR = "RBI/2031-2032/46"
FILED = "ABCD.CO.XYZ.BC.No.10/07.03.010/2031-32"
RESOLUTION = "बियाणे-२०३१/प्र.क्र.४१७/११-अे"


@pytest.mark.parametrize(
    "number",
    [
        *(CIRCULAR, FILED, RESOLUTION, "rbi 2031 32 46", "RBI/DOS/2031-32/118", "203101041728006301"),
        *("abcd co xyz bc no 10 07.03.010 2031-32", "DOR.SOG(SPE).REC.72/13.03.00/ 2031-32"),
        *("KCC-2019/07", "kcc 2019 07", "kcc-2019-07", "Circular No. 12/2024", "circular 12/2024"),
        *("HO/ADV/45/2023-24", "प्र.क्र.४१७", "pra kra 417", "बियाणे 2031 प्रक्र 417 11 ए"),
        *("A.P. (DIR Series) Circular No. 09", "FEMA 10 (R)(6)/2031-RB", "S.O. 1234(E)"),
    ],
)
def test_a_number_is_found_inside_a_question(number):
    for question in (number, f"what does {number} say?", f"Is {number} dated 04/03/2031 in force"):
        assert [(question[r.start : r.end], r.text) for r in find_references(question)] == [(number, number)]


@pytest.mark.parametrize(
    "text",
    [
        *("limit for 2024-25", "KCC 2024-25", "FY2024/25", "kharif/2024-25", "circular dated 06/12/2024"),
        *("Rs.50,000/- per ha", "Zorbex 50 g/L DC", "190-220g/ha", "Zorbex 18.5% SC 150 ml/500 l", "2,4-D"),
        *("NPK 19/19/19", "10:26:26", "NPK-12-32-16", "७/१२ उतारा", "7/12 and 8A", "24x7", "PMFBY 2016"),
        *(
            "सन २०२४-२५ मध्ये",
            "दि.१३/०७/२०२३",
            "संदर्भ क्र.१",
            "https://bank.example/files/2024/12",
            "July 2024-25",
            "PMKVY 2016-2020",
        ),
        *("urea 45kg/bag/2 acres", "master circular 2024-25", "loan of 5 cr 2024", "2023-24/2024-25 season"),
        *("GR 15/01/2024", "10ml/10lit", "urea 2000/500 kg"),
    ],
)
def test_other_figures_are_not_numbers(text):
    assert find_references(text) == []


@pytest.mark.parametrize(
    ("typed", "owned"),
    [
        ("rbi 2031-32 046", CIRCULAR),
        ("आरबीआय/२०३१-३२/४६", CIRCULAR),
        ("abcd.co.xyz.bc.10-7.3.10-2031-2032", FILED),
        ("10/07.03.010/2031-32", FILED),
        ("बियाणे 2031/प्रक्र 417/11 ए", RESOLUTION),
        ("biyane-2031/pra kra 417/11-A", RESOLUTION),
        ("प्र. क्र. ४१७", RESOLUTION),
        ("circular 12/2024", "Circular No. 12/2024"),
        ("explain 14011/02/2031", "14011/02/2031-Credit"),
        ("AP DIR series circular 9", "A.P. (DIR Series) Circular No. 09"),
    ],
)
def test_a_number_is_the_same_however_typed(typed, owned):
    assert same_number(typed, owned)
    assert names_number(f"please show {typed} now", owned)


@pytest.mark.parametrize(
    ("typed", "owned"),
    [
        ("RBI/2031-32/47", CIRCULAR),
        ("RBI/2031-32/4", CIRCULAR),
        ("RBI/DOS/2031-32/46", CIRCULAR),
        (CIRCULAR, "RBI/DOS/2031-32/46"),
        ("2031-32", CIRCULAR),
        ("07.03.010/2031-32", FILED),
        ("बियाणे-२०३०/प्र.क्र.४१७", RESOLUTION),
        ("प्र.क्र.४१", RESOLUTION),
        ("5/12/2024", "Circular No. 12/2024"),
        ("KCC-2019/07/3", "KCC-2019/07"),
    ],
)
def test_a_near_number_is_another_number(typed, owned):
    assert not same_number(typed, owned)
    assert not names_number(f"please show {typed} now", owned)


def test_an_owned_number_is_seen_in_plain_words():
    assert names_number("what is ho adv 45 about", "HO/ADV/45")


def test_parts_are_canonical():
    assert reference_parts("No. RBI/२०३१-2032/046") == ("rbi", "2031", "32", "46")


@settings(derandomize=True)
@given(st.lists(st.sampled_from(["RBI", "/", "-", " ", ".", "2024", "25", "प्र.क्र.", "No", "KCC", "²", "("])))
def test_references_never_overlap(pieces):
    found = find_references("".join(pieces))
    assert all(one.end <= other.start for one, other in pairwise(found))
