"""SMS under India's DLT rules: only registered templates go out, so a quote travels as a link."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from app.line.message import Message
from app.line.texts import gaps, parse_toml
from index.errors import InvalidRequestError, UnavailableError
from index.language.languages import Language

_MAX_VARIABLE_LENGTH = 30
# The template for any message that has none of its own.
_GENERAL = "message"
# Someone who has been poisoned must not have to open a link.
_REQUIRED = (_GENERAL, "emergency")


class Template(BaseModel, extra="forbid"):
    id: str
    text: str


class Templates(BaseModel, extra="forbid"):
    entity: str
    templates: dict[str, dict[Language, Template]]

    def fill(self, message: Message, link: str) -> Template:
        versions = self.templates.get(message.name) or self.templates[_GENERAL]
        template = versions.get(message.language) or next(iter(versions.values()))
        first = message.items[0] if message.items else None
        variables = {
            "document": _variable(first.document if first else ""),
            "page": _variable(first.page if first else ""),
            "id": message.reply_id or "",
        }
        return Template(id=template.id, text=template.text.format(**variables, link=link))


def load_templates(file: Path) -> Templates:
    try:
        loaded = Templates.model_validate(parse_toml(file, file.read_bytes()))
    except OSError as error:
        raise UnavailableError(f"{file} cannot be opened: {error.strerror}.") from error
    except InvalidRequestError as error:  # The file is part of the set-up.
        raise UnavailableError(str(error)) from error
    except ValidationError as error:
        fault = error.errors()[0]
        raise UnavailableError(f"{file}: {'.'.join(map(str, fault['loc']))}: {fault['msg']}.") from error
    for name in _REQUIRED:
        if not loaded.templates.get(name):
            raise UnavailableError(f"{file} needs a template named {name}.")
    for name, versions in loaded.templates.items():
        for template in versions.values():
            used = gaps(template.text)
            if used is None or not used <= {"document", "page", "id", "link"}:
                raise UnavailableError(
                    f"{file}: {name} may use only {{document}}, {{page}}, {{id}} and {{link}}."
                )
            if name in (_GENERAL, "answer") and "link" not in used:
                raise UnavailableError(f"{file}: {name} needs a {{link}}.")
    return loaded


def _variable(text: str) -> str:
    """The text cut to fit a template's variable. The dots show that a document's number is not whole."""
    return text if len(text) <= _MAX_VARIABLE_LENGTH else text[: _MAX_VARIABLE_LENGTH - 3] + "..."
