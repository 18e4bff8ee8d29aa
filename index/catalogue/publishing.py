"""Stores a reading so that a document answers whole or not at all."""

from collections.abc import Callable, Sequence
from dataclasses import asdict

from sqlalchemy import Connection, delete, func, insert, select, update

from index.catalogue.database import Catalogue
from index.catalogue.documents import FACTS, Document, corrected, load_document
from index.catalogue.passages import Vectors, write_passages
from index.catalogue.revisions import new_revision, reserve
from index.catalogue.schema import documents, pages, passages, withdrawals, withheld
from index.catalogue.stores.store import CatalogueError
from index.reading import Passage, Reading

# Embedding comes between the writes, so a withdrawal always finds a gap.
_PASSAGES_AT_ONCE = 128


def publish(
    catalogue: Catalogue,
    document: Document,
    reading: Reading,
    embedder: str,
    embed: Callable[[Sequence[Passage]], Vectors],
    on_publish: Callable[[Connection], None] = lambda _db: None,
) -> bool:
    """Stores a reading, and makes the document answer from it.

    False if another process published this document in the meantime; its reading then stands. `on_publish`
    runs in the publishing transaction, so that no reply sees the document without its standing.
    """
    read = reading.passages
    with catalogue.writing() as db:
        ids = reserve(db, "passages", len(read))
    for start in range(0, len(read), _PASSAGES_AT_ONCE):
        batch = slice(start, start + _PASSAGES_AT_ONCE)
        vectors = embed(read[batch])
        with catalogue.writing() as db:
            load_document(db, document.id)  # It may have been purged meanwhile.
            write_passages(db, document.id, ids[batch], read[batch], vectors)

    ours = passages.c.id.between(ids[0], ids[-1])
    with catalogue.writing() as db:
        published = db.execute(
            update(documents)
            .filter_by(id=document.id, first_passage=document.passages.start)
            .values(
                facts=FACTS.dump_python(reading.facts, mode="json"),
                date=corrected(reading.facts, load_document(db, document.id).corrections).date,
                pages=len(reading.pages),
                first_passage=ids.start,
                passages=len(ids),
                embedder=embedder,
                scanned=any(page.method == "ocr" for page in reading.pages),
                failure=None,
            )
        )
        if not published.rowcount:
            db.execute(delete(withheld).where(withheld.c.passage_id.between(ids[0], ids[-1])))
            db.execute(delete(passages).where(ours))
            return False
        if db.scalar(select(func.count()).where(ours, passages.c.document_id == document.id)) != len(ids):
            raise CatalogueError(f"A backup was restored while {document.file} was being read. Try again.")
        if not document.passages:
            # Left by an attempt that was interrupted, so nothing ever quoted them. One that a withdrawal
            # names was put here by a restore.
            named = select(withdrawals.c.id).filter_by(passage_id=passages.c.id).exists()
            others = select(passages.c.id).where(~ours, ~named).filter_by(document_id=document.id)
            db.execute(delete(withheld).where(withheld.c.passage_id.in_(others)))
            db.execute(delete(passages).where(passages.c.id.in_(others)))
        db.execute(delete(pages).filter_by(document_id=document.id))
        db.execute(insert(pages), [{"document_id": document.id, **asdict(page)} for page in reading.pages])
        new_revision(db, passages_of=document.id)
        on_publish(db)
    return True
