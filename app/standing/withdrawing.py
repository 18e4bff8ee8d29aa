"""Previews, makes and undoes withdrawals, and decides the ones that ban lists propose."""

from dataclasses import dataclass
from datetime import date, datetime

import regex
from pydantic import BaseModel
from sqlalchemy import Connection, select

from app.standing.recipients import Recipient, recipients_of_documents, recipients_of_passages
from app.standing.withholding import advice_in, affected_by_part
from index.catalogue import schema
from index.catalogue.audit import Act
from index.catalogue.documents import documents_by_id, load_document
from index.catalogue.in_force import Scope, load_in_force
from index.catalogue.links import copy_groups
from index.catalogue.passages import StoredPassage, load_passages, passages_by_id
from index.catalogue.withdrawals import (
    HOLDING,
    Source,
    Withdrawal,
    WithdrawalKind,
    WithdrawalState,
    add_withdrawal,
    load_withdrawals,
    reinstate,
    set_state,
    withhold,
)
from index.errors import NotFoundError, SandarbhError
from index.language.crops import crop_names
from index.language.product_names import ProductUse, name_of
from index.language.products import formulations_in, without_formulation
from index.language.tokens import words

_MAX_NAME = 100


@dataclass(frozen=True)
class Target:
    """A document, one of its pages or passages, or a product, perhaps on one crop."""

    document_id: int | None = None
    page: int | None = None
    passage_id: int | None = None
    product: str | None = None
    crop: str | None = None

    @property
    def kind(self) -> WithdrawalKind:
        if self.product is not None:
            return "product"
        return "passage" if self.passage_id else "page" if self.page else "document"

    @property
    def use(self) -> ProductUse | None:
        if self.product is None:
            return None
        crops = (name for crop in (self.crop or "").split(",") if words(crop) for name in _crop(crop.strip()))
        return ProductUse(
            without_formulation(" ".join(self.product.split())), formulations_in(self.product), tuple(crops)
        )


class ListedPassage(BaseModel):
    passage_id: int
    document_id: int
    file: str
    page: int
    # The group heading, under the name that the JSON has always had.
    band: str
    text: str

    @classmethod
    def of(cls, stored: StoredPassage) -> "ListedPassage":
        passage, document = stored.passage, stored.document
        place = {"passage_id": stored.id, "document_id": document.id, "page": passage.page}
        return cls(**place, file=document.file, band=passage.group_heading, text=passage.text)


class Affected(BaseModel):
    """What goes: whole files, or else passages. Replaced ones count, since `as_of` reaches them."""

    files: list[str]
    passages: list[ListedPassage]
    told: list[Recipient]


class ListedWithdrawal(BaseModel):
    id: int
    kind: WithdrawalKind
    state: WithdrawalState
    source: Source
    document_id: int | None
    file: str | None
    part: str
    reason: str
    made_by: str
    made_at: datetime
    # The ban list's own words.
    entry: str | None


def preview(db: Connection, target: Target) -> Affected:
    _check(db, target)
    if target.document_id and target.kind == "document":
        return _of_document(db, target.document_id)
    return _of_passages(db, _reach(db, target))


def withdraw(db: Connection, target: Target, reason: str, act: Act) -> ListedWithdrawal:
    _check(db, target)
    made = add_withdrawal(
        db,
        target.kind,
        reason,
        act,
        target.use,
        document_id=target.document_id,
        page=target.page,
        passage_id=target.passage_id,
    )
    if target.kind != "document":
        withhold(db, made.id, [stored.id for stored in _reach(db, target)])
    return _listed(db, [made])[0]


def affected_by_withdrawal(db: Connection, withdrawal_id: int) -> Affected:
    """What a withdrawal took away, or a proposed one would."""
    withdrawal = find_withdrawal(db, withdrawal_id)
    if withdrawal.kind == "document" and withdrawal.document_id:
        return _of_document(db, withdrawal.document_id)
    reached = select(schema.withheld.c.passage_id).filter_by(withdrawal_id=withdrawal_id)
    return _of_passages(db, load_passages(db, schema.passages.c.id.in_(reached)))


def reinstate_target(db: Connection, target: Target, why: str, act: Act) -> bool:
    """Lifts the withdrawals of exactly this. False when there were none."""
    _check(db, target)
    if target.document_id and target.kind == "document":
        return reinstate(db, target.document_id, act.by, act.time, why)
    holding = load_withdrawals(db, HOLDING, schema.withdrawals.c.kind == target.kind)
    lifted = [withdrawal for withdrawal in holding if _is_of(db, withdrawal, target)]
    for withdrawal in lifted:
        set_state(db, withdrawal, "lifted", why, act)
    return bool(lifted)


def lift(db: Connection, withdrawal_id: int, why: str, act: Act) -> ListedWithdrawal:
    withdrawal = find_withdrawal(db, withdrawal_id)
    if withdrawal.state != "holding":
        raise SandarbhError(f"Withdrawal {withdrawal_id} does not hold: it is {withdrawal.state}.")
    set_state(db, withdrawal, "lifted", why, act)
    return _listed(db, [find_withdrawal(db, withdrawal_id)])[0]


def decide_ban(db: Connection, withdrawal_id: int, confirm: bool, reason: str, act: Act) -> ListedWithdrawal:
    ban = find_withdrawal(db, withdrawal_id)
    if ban.source != "ban list" or ban.use is None:
        raise SandarbhError(f"Withdrawal {withdrawal_id} did not come from a ban list.")
    if not reason.strip():
        raise SandarbhError("A decision on a ban needs a reason.")
    set_state(db, ban, "holding" if confirm else "dismissed", reason.strip(), act)
    if confirm and ban.state != "proposed":  # Documents added since it was dismissed have not been searched.
        withhold(db, ban.id, [stored.id for stored in advice_in(db).recommending(ban.use)])
    return _listed(db, [find_withdrawal(db, withdrawal_id)])[0]


def list_withdrawals(db: Connection, state: WithdrawalState, today: date) -> list[ListedWithdrawal]:
    """A ban list that is out of force proposes nothing."""
    found = load_withdrawals(db, schema.withdrawals.c.state == state)
    if state == "proposed":
        standings = load_in_force(db, Scope(), today).standings
        found = [ban for ban in found if ban.document_id and standings[ban.document_id].state == "in_force"]
    return _listed(db, found)


def find_withdrawal(db: Connection, withdrawal_id: int) -> Withdrawal:
    for withdrawal in load_withdrawals(db, schema.withdrawals.c.id == withdrawal_id):
        return withdrawal
    raise NotFoundError(f"There is no withdrawal {withdrawal_id}.")


def _crop(name: str) -> tuple[str, ...]:
    return crop_names(name) or (name,)


def _check(db: Connection, target: Target) -> None:
    if target.product is not None:
        _check_product(target)
        return
    if target.document_id is None or target.crop or (target.page and target.passage_id):
        raise SandarbhError(
            "Name a document, with at most a page or a passage; or a product, with at most a crop."
        )
    document = load_document(db, target.document_id)
    # A document that is still being read has no pages yet, and the withdrawal waits for them.
    if target.page and document.pages and target.page > document.pages:
        raise NotFoundError(f"{document.file} has no page {target.page}. Its last is {document.pages}.")
    if target.passage_id:
        stored = passages_by_id(db, [target.passage_id]).get(target.passage_id)
        if not stored or stored.document.id != document.id or not document.passages:
            raise NotFoundError(f"{document.file} has no passage {target.passage_id}.")


def _check_product(target: Target) -> None:
    name = target.product or ""
    if target.document_id or target.page or target.passage_id:
        raise SandarbhError("A product is withdrawn from every document, so name none.")
    if not regex.search(r"\p{L}", without_formulation(name)) or len(name + (target.crop or "")) > _MAX_NAME:
        raise SandarbhError("Give the product's technical name, as printed on the pack.")
    if "+" in name:
        raise SandarbhError("Name one ingredient. The mixtures that hold it go with it.")


def _reach(db: Connection, target: Target) -> list[StoredPassage]:
    if target.use:
        return advice_in(db).recommending(target.use)
    return affected_by_part(db, target.document_id or 0, target.page, target.passage_id)


def _is_of(db: Connection, withdrawal: Withdrawal, target: Target) -> bool:
    if (wanted := target.use) and (use := withdrawal.use):
        same_terms = (wanted.formulations, set(wanted.crops)) == (use.formulations, set(use.crops))
        return same_terms and bool(name_of(use.product).ends_in(words(wanted.product)))
    if target.passage_id:
        reaches = select(schema.withheld).filter_by(withdrawal_id=withdrawal.id, passage_id=target.passage_id)
        return db.execute(reaches).first() is not None
    copies = copy_groups(db).get(target.document_id or 0, (target.document_id,))
    return withdrawal.page == target.page and withdrawal.document_id in copies


def _of_document(db: Connection, document_id: int) -> Affected:
    copies = documents_by_id(db, copy_groups(db).get(document_id, (document_id,)))
    return Affected(
        files=[copy.file for copy in copies.values()], passages=[], told=recipients_of_documents(db, copies)
    )


def _of_passages(db: Connection, reached: list[StoredPassage]) -> Affected:
    current = [ListedPassage.of(stored) for stored in reached if stored.id in stored.document.passages]
    return Affected(
        files=[], passages=current, told=recipients_of_passages(db, [stored.id for stored in reached])
    )


def _listed(db: Connection, found: list[Withdrawal]) -> list[ListedWithdrawal]:
    files = {d.id: d.file for d in documents_by_id(db, (w.document_id or 0 for w in found)).values()}
    entries = passages_by_id(db, (w.passage_id or 0 for w in found if w.use))
    return [
        ListedWithdrawal(
            **{name: value for name, value in vars(w).items() if name in ListedWithdrawal.model_fields},
            file=files.get(w.document_id or 0),
            part=w.part,
            entry=entries[w.passage_id].passage.text if w.passage_id in entries and w.passage_id else None,
        )
        for w in found
    ]
