"""Makes and undoes withdrawals, and decides the ones that ban lists propose. Each is one transaction."""

from typing import Literal

from sqlalchemy import Connection, select

from app.services import Services
from app.standing.targets import Target, check_target
from app.standing.withdrawal_reports import ListedWithdrawal, affected_by_target, as_listed, find_withdrawal
from app.standing.withholding import advice_in
from index.catalogue import schema
from index.catalogue.audit import Act
from index.catalogue.links import copy_groups
from index.catalogue.withdrawals import (
    HOLDING,
    Withdrawal,
    add_withdrawal,
    load_withdrawals,
    set_state,
    withhold,
)
from index.errors import InvalidRequestError
from index.language.product_names import name_of
from index.language.tokens import words

WithdrawalDecision = Literal["reinstate", "confirm", "dismiss"]


def withdraw(services: Services, target: Target, reason: str, by: str) -> ListedWithdrawal:
    """Stops a document, a page, a passage or a product from answering, at once."""
    with services.acting(by) as (db, act):
        check_target(db, target)
        place = {"document_id": target.document_id, "page": target.page, "passage_id": target.passage_id}
        made = add_withdrawal(db, target.kind, reason, act, target.use, **place)
        if target.kind != "document":
            withhold(db, made.id, [stored.id for stored in affected_by_target(db, target)])
        return as_listed(db, [made])[0]


def reinstate(services: Services, target: Target, why: str, by: str) -> bool:
    """Lifts the withdrawals of exactly this target, and says whether there were any."""
    with services.acting(by) as (db, act):
        check_target(db, target)
        holding = load_withdrawals(db, HOLDING, schema.withdrawals.c.kind == target.kind)
        lifted = [withdrawal for withdrawal in holding if _is_of(db, withdrawal, target)]
        for withdrawal in lifted:
            set_state(db, withdrawal, "lifted", why, act)
        return bool(lifted)


def decide_withdrawal(
    services: Services, withdrawal_id: int, decision: WithdrawalDecision, reason: str, by: str
) -> ListedWithdrawal:
    """Reinstates what one withdrawal took away, or confirms or dismisses one that a ban list proposes."""
    with services.acting(by) as (db, act):
        withdrawal = find_withdrawal(db, withdrawal_id)
        if decision != "reinstate":
            _decide_ban(db, withdrawal, decision == "confirm", reason.strip(), act)
        elif withdrawal.state == "holding":
            set_state(db, withdrawal, "lifted", reason, act)
        else:
            raise InvalidRequestError(f"Withdrawal {withdrawal_id} does not hold: it is {withdrawal.state}.")
        return as_listed(db, [find_withdrawal(db, withdrawal_id)])[0]


def _decide_ban(db: Connection, ban: Withdrawal, confirm: bool, reason: str, act: Act) -> None:
    if ban.source != "ban list" or ban.use is None:
        raise InvalidRequestError(f"Withdrawal {ban.id} did not come from a ban list.")
    if not reason:
        raise InvalidRequestError("A decision on a ban needs a reason.")
    set_state(db, ban, "holding" if confirm else "dismissed", reason, act)
    if confirm and ban.state != "proposed":  # Documents added since it was dismissed have not been searched.
        withhold(db, ban.id, [stored.id for stored in advice_in(db).recommending(ban.use)])


def _is_of(db: Connection, withdrawal: Withdrawal, target: Target) -> bool:
    wanted, use = target.use, withdrawal.use
    if wanted and use:
        same_terms = (wanted.formulations, set(wanted.crops)) == (use.formulations, set(use.crops))
        return same_terms and bool(name_of(use.product).ends_in(words(wanted.product)))
    if target.passage_id:
        withholding = select(schema.withheld).filter_by(
            withdrawal_id=withdrawal.id, passage_id=target.passage_id
        )
        return db.execute(withholding).first() is not None
    copies = copy_groups(db).get(target.document_id or 0, (target.document_id,))
    return withdrawal.page == target.page and withdrawal.document_id in copies
