import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from index.language.dates import find_dates


@pytest.mark.parametrize(
    "printed",
    [
        *("March 4, 2021", "Mar. 04,2021", "4th March 2021", "4 th day of March, 2021", "04-Mar-2021"),
        *("04/03/2021", "4.3.2021", "04/03/21", "2021-03-04", "०४/०३/२०२१", "४ मार्च, २०२१", "०४मार्च २०२१"),
    ],
)
def test_a_date_is_found_with_its_place(printed):
    text = f"see 12 copies of {printed}."
    assert [(text[d.start : d.end], d.date) for d in find_dates(text)] == [
        (printed, datetime.date(2021, 3, 4))
    ]


@pytest.mark.parametrize(
    ("printed", "month"), [("दि.९ ऑक्टोबर,२०२३", 10), ("9 सितम्बर 2023", 9), ("9 फ़रवरी 2023", 2)]
)
def test_months_in_marathi_and_hindi(printed, month):
    assert find_dates(printed)[0].date == datetime.date(2023, month, 9)


@pytest.mark.parametrize(
    "text", ["31/02/2024", "para 2.1.10", "19-19-19", "7/05.05.010/2017-18", "March 2021"]
)
def test_what_only_looks_like_a_date(text):
    assert find_dates(text) == []


@settings(derandomize=True)
@given(
    st.dates(datetime.date(1900, 1, 1), datetime.date(2099, 1, 1)), st.sampled_from(["%d.%m.%Y", "%B %d, %Y"])
)
def test_any_printed_date_is_read_back(date, form):
    assert [found.date for found in find_dates(date.strftime(form))] == [date]
