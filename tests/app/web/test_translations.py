import re

import pytest

from app.translating import translations
from tests.app.web.clients import nodes, text
from tests.app.web.messages import all_messages

GAP = re.compile(r"%\(\w+\)s|%")


@pytest.mark.parametrize("language", ["mr", "hi"])
def test_every_message_is_translated_with_its_gaps(language):
    known, messages = translations(language)._catalog, all_messages()
    assert len(messages) > 300
    assert {message: file for message, file in messages.items() if message not in known} == {}
    assert [m for m in messages if sorted(GAP.findall(m)) != sorted(GAP.findall(known[m]))] == []


def test_the_browsers_language_is_used_until_another_is_chosen(visit):
    client, marathi = visit(), {"Accept-Language": "fr, mr-IN;q=0.9, en;q=0.8"}
    assert text(client.get("/login"), "h1") == "Sign in"
    assert text(client.get("/login", headers=marathi), "h1") == "लॉग इन करा"
    chosen = client.get("/language/hi?then=/login", headers=marathi)
    assert (text(chosen, "h1"), nodes(chosen, "html")[0].attributes["lang"]) == ("लॉग इन करें", "hi")
    assert client.get("/language/fr").status_code == 404
