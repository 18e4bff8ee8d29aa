"""Which document replaces which."""

from collections import defaultdict

from sqlalchemy import Connection, insert, select

from index.catalogue.changes import record_change
from index.catalogue.schema import links
from index.errors import SandarbhError


def record_replacement(db: Connection, later_id: int, earlier_id: int, evidence: str) -> None:
    replacing = successors(db)
    if later_id in replacing.get(earlier_id, ()):
        return
    chain, waiting = set(), [later_id]
    while waiting:
        chain.add(current := waiting.pop())
        waiting.extend(set(replacing.get(current, ())) - chain)
    if earlier_id in chain:
        raise SandarbhError("A document cannot replace itself, or one that replaces it.")
    db.execute(insert(links).values(later_id=later_id, earlier_id=earlier_id, evidence=evidence))
    record_change(db)


def successors(db: Connection) -> dict[int, list[int]]:
    found = defaultdict(list)
    for row in db.execute(select(links).order_by(links.c.later_id)):
        found[row.earlier_id].append(row.later_id)
    return dict(found)
