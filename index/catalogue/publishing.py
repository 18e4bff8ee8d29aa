"""Stores a reading so that a document answers whole or not at all."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict

from sqlalchemy import Connection, delete, func, insert, select, update

from index.catalogue.database import Catalogue
from index.catalogue.documents import FACTS, Document, corrected, load_document
from index.catalogue.passages import Vectors, load_passages, write_passages, write_vectors
from index.catalogue.revisions import new_revision, reserve
from index.catalogue.schema import documents, pages, passages, withdrawals, withheld
from index.catalogue.stores.store import CatalogueError
from index.reading import Passage, Reading

# Embedding comes between the writes, so a withdrawal always finds a gap.
PASSAGES_AT_ONCE = 128
_UNEMBEDDED_AT_ONCE = 512

Embed = Callable[[Sequence[Passage]], Vectors]


def publish(
    catalogue: Catalogue,
    document: Document,
    reading: Reading,
    embedder: str,
    embed: Embed | None,
    on_publish: Callable[[Connection], None] = lambda _db: None,
) -> bool:
    """Stores a reading, and makes the document answer from it.

    False if another process published this document in the meantime; its reading then stands. `on_publish`
    runs in the publishing transaction, so that no reply sees the document without its standing. Without
    `embed` it answers by its words, until `add_vectors`.
    """
    read = reading.passages
    with catalogue.writing() as db:
        ids = reserve(db, "passages", len(read))
    batches = _batches(ids) if embed else catalogue.in_turns(ids, _UNEMBEDDED_AT_ONCE)
    for batch in batches:
        written = read[batch[0] - ids.start : batch[-1] + 1 - ids.start]
        vectors = embed(written) if embed else None
        with catalogue.writing() as db:
            load_document(db, document.id)  # It may have been purged meanwhile.
            write_passages(db, document.id, batch, written, vectors)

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
                embedder=embedder if embed else None,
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


def add_vectors(catalogue: Catalogue, document: Document, embedder: str, embed: Embed) -> None:
    """Embeds a reading that was published without vectors. They are searched once all are stored."""
    for batch in _batches(document.passages):
        with catalogue.reading() as db:
            found = load_passages(db, passages.c.id.between(batch[0], batch[-1]))
        if not found:
            return  # It has been purged.
        vectors = embed([stored.passage for stored in found])
        with catalogue.writing() as db:
            write_vectors(db, [stored.id for stored in found], vectors)
    ours = passages.c.id.between(document.passages[0], document.passages[-1])
    # A backup that was restored meanwhile may have taken some away again.
    complete = ~select(passages.c.id).where(ours, func.length(passages.c.vector) == 0).exists()
    same = update(documents).filter_by(id=document.id, first_passage=document.passages.start)
    with catalogue.writing() as db:
        if db.execute(same.where(complete).values(embedder=embedder)).rowcount:
            new_revision(db, passages_of=document.id)


def _batches(ids: range) -> Iterable[Sequence[int]]:
    return (ids[start : start + PASSAGES_AT_ONCE] for start in range(0, len(ids), PASSAGES_AT_ONCE))
