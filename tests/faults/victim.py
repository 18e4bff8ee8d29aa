"""Runs commands that meet a fault at their n-th write. Each is a fork of this process, to start at once.

A line of JSON comes in for each command, and one goes out.
"""

import gc
import json
import os
import resource
import signal
import sys
from types import SimpleNamespace

import tantivy
from click.testing import CliRunner
from sqlalchemy import Engine, event

from app.cli.main import main
from app.library import reading
from app.services import Services
from app.settings import Settings
from index.catalogue import publishing
from tests.shortcuts import no_workers

# Only a fault should ever run into this.
PATIENCE = 120
FILE_CHANGES = ("os.rename", "shutil.rmtree")


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def fill_the_disk():
    """The kernel now refuses every write to a file, whichever library makes it."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def commits_a_change(db, changes):
    """`changes` keeps SQLite's count for each connection."""
    connection = db.connection.dbapi_connection
    if db.dialect.name == "postgresql":
        return connection.execute("SELECT pg_current_xact_id_if_assigned()").fetchone()[0]
    before, changes[connection] = changes.get(connection, 0), connection.total_changes
    return before != connection.total_changes


def strike_at(point, fault):
    """Returns a list that grows by one before each commit of a change, and each change to a file."""
    writes, changes = [], {}

    def writing(what):
        writes.append(what)
        if len(writes) == point:
            fault()

    def on_commit(db):
        if commits_a_change(db, changes):
            writing("commit")
            # The limit on files is ours alone, so the server is told to fail.
            if db.dialect.name == "postgresql" and len(writes) >= point > 0:
                db.exec_driver_sql("DO $$ BEGIN RAISE disk_full; END $$")

    def on_file(action, arguments):
        opens = (
            action == "open"
            and not isinstance(arguments[0], int)
            and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        )
        if (opens or action in FILE_CHANGES) and not str(arguments[0]).endswith(".lock"):
            writing(action)

    def before(method):
        return lambda writer: (writing(method.__name__), method(writer))[1]

    event.listen(Engine, "commit", on_commit)
    sys.addaudithook(on_file)
    for name in ("commit", "wait_merging_threads"):
        setattr(tantivy.IndexWriter, name, before(getattr(tantivy.IndexWriter, name)))
    return writes


def run(settings, arguments, writes=()):
    result = CliRunner().invoke(main, arguments, env=settings)
    crash = "" if isinstance(result.exception, SystemExit | None) else repr(result.exception)
    return {"status": result.exit_code, "said": result.output, "crash": crash, "writes": len(writes)}


def run_forked(settings, arguments, fault, point):
    """Returns only once the fork has ended, and so has let go of its locks."""
    heard, said = os.pipe()
    if (child := os.fork()) == 0:
        signal.alarm(PATIENCE)
        os.write(said, json.dumps(run(settings, arguments, strike_at(point, globals()[fault]))).encode())
        os._exit(0)
    os.close(said)
    with os.fdopen(heard) as stream:
        told = stream.read()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return json.dumps({"status": status}) if status else told


def serve():
    Services.embedder = Services(Settings(threads=1)).embedder
    Services.embedder._pool = SimpleNamespace(
        map=map
    )  # A fork would lose the pool's thread, and wait for ever.
    # Reading processes write nothing, and would take most of the time.
    reading.open_workers = no_workers
    publishing.PASSAGES_AT_ONCE = reading.PASSAGES_AT_ONCE = 1
    sys.dont_write_bytecode = True
    for line in sys.stdin:
        settings, arguments, fault, point = json.loads(line)
        if not fault:  # Run here, which loads all that the command needs for the forks that follow.
            print(json.dumps(run(settings, arguments)), flush=True)
            gc.collect()  # An open database must not be carried across a fork.
            gc.freeze()
        else:
            print(run_forked(settings, arguments, fault, point), flush=True)


if __name__ == "__main__":
    serve()
