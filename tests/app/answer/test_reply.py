"""What a reply keeps of what the answerer knew."""

from datetime import date

import pytest

from app.answer.log import AskedQuestion, load_reply, log_delivery
from app.answer.prose.feature_names import unknown_features
from app.answer.service import AnswerService
from app.standing.recipients import recipients_of_documents
from index.catalogue.documents import save_corrections
from index.catalogue.in_force import Scope
from index.errors import InvalidRequestError
from index.search.calibration import shipped_calibration, weigh
from tests.app.answer.test_cautions import DOSES
from tests.app.answer.test_conflicts import QUESTION, add_both
from tests.app.standing.circulars import RULES, circular
from tests.app.standing.test_linking import CHANGE
from tests.app.standing.test_withdrawing import ban_list
from tests.library import add_document, ask, customise


def roles(quotes):
    return [(quote.role, quote.caution) for quote in quotes]


def test_an_amendment_and_the_text_that_it_changes_say_so_in_both_lists(services):
    circular(services, 2023, *RULES)
    circular(services, 2024, CHANGE)
    reply = ask(AnswerService(services), RULES[1])
    assert roles(reply.quotes) == roles(reply.passages[:2]) == [("amendment", None), ("amended", None)]


def test_a_ban_entry_and_its_dose_say_so(services):
    add_document(services, "doses.pdf", *DOSES)
    ban_list(services, "Zentrofos")
    reply = ask(AnswerService(services), "aphids on tomato")
    assert roles(reply.quotes) == [("answer", None), ("ban", None), ("answer", "banned")]


def test_rules_that_disagree_are_the_later_and_the_earlier_unless_one_is_undated(services):
    add_both(services, "All banks")
    answer_service = AnswerService(services)
    assert roles(ask(answer_service, QUESTION).quotes) == [("later", None), ("earlier", None)]
    with services.catalogue.writing() as db:
        save_corrections(db, 2, {"date": "2016-01-04"})
    assert roles(ask(answer_service, QUESTION).quotes) == [("answer", "differs")] * 2


def test_a_reply_says_what_was_understood_and_the_log_keeps_the_same(services):
    add_document(services, "doses.pdf", *DOSES)
    asked = AskedQuestion("टोमॅटोवर मावा", "tester", Scope(as_of=date(2024, 6, 30)))
    answer = AnswerService(services).ask(asked)
    assert answer.reply.understood == {"crop": ["tomato"], "pest": ["aphid"], "as_of": "2024-06-30"}
    with services.catalogue.reading() as db:
        assert load_reply(db, answer.reply.id).as_json() == answer.record.as_json()


def test_a_name_that_only_a_private_table_has_is_not_told_back(services):
    add_document(services, "doses.pdf", *DOSES)
    asked = AskedQuestion("mavolidrn on tomato", "sms", Scope(collections=frozenset()))
    assert AnswerService(services).ask(asked).reply.understood["product"] == ["mavolidrn"]


def test_a_quote_counts_as_told_only_once_it_is_delivered(services):
    document = add_document(services, "doses.pdf", *DOSES)
    asked = AskedQuestion("aphids on tomato", "phone", Scope(), delivered_later=True)
    reply = AnswerService(services).ask(asked).reply
    with services.catalogue.writing() as db:
        assert recipients_of_documents(db, [document.id]) == []
        log_delivery(db, reply.id, [0])
        logged = load_reply(db, reply.id)
        assert [[quote.position for quote in quotes] for quotes in (logged.quotes, logged.unsent)] == [
            [0],
            [1],
        ]
        assert [told.asker for told in recipients_of_documents(db, [document.id])] == ["phone"]


def test_a_weight_for_a_feature_that_does_not_exist_is_refused(services):
    assert not unknown_features(shipped_calibration())
    with pytest.raises(KeyError):
        weigh({"renamed": 1}, {"covered": 1})
    renamed = shipped_calibration().model_copy(update={"decision": {"renamed": 1.0}})
    with pytest.raises(InvalidRequestError, match="weighs 'renamed'"):
        customise(services, "calibration.json", renamed.as_file())
