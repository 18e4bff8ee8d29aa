"""Asks the language model to score finalists, and carries on without it when it is slow or dead."""

import json
import logging
import math
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Literal

from app.settings import Settings
from index.language.languages import is_devanagari
from index.models.language_model import GGUF, prepare_language_model

log = logging.getLogger(__name__)

LanguageModelState = Literal["starting", "ready", "slow", "dead"]

SCRIPT_SAMPLES = {
    "latin": "The farmer may apply to the bank for a crop loan before the sowing season begins",
    "devanagari": "पेरणीचा हंगाम सुरू होण्यापूर्वी शेतकऱ्यांनी पीक कर्जासाठी बँकेकडे अर्ज सादर करावा",
}
# A model that spells a script out byte by byte has hardly seen it, and is slow at it too.
_MAX_TOKENS_A_WORD = 6
_LOAD_SECONDS = 120
# Its pipes close just before it ends, and its own status says more than that of our kill.
_DYING_SECONDS = 1
# The pause before each restart doubles up to this, so a model that cannot run costs little.
_MAX_PAUSE = 300


class _ModelDownError(Exception):
    def __init__(self, state: LanguageModelState, cause: str) -> None:
        super().__init__(cause)
        self.state = state


class LanguageModel:
    def __init__(self, settings: Settings) -> None:
        prepared = prepare_language_model(settings.reader, settings.models)
        self.fingerprint = f"{prepared.fingerprint} {settings.reader_mode}"
        self.tokens_a_word: dict[str, float] = {}
        # The latest trouble stays on show after a restart, for whoever looks later.
        self.last_fault: str | None = None
        self.faults = 0
        self._settings = settings
        self._command = [sys.executable, "-P", "-m", "app.answer.language_model_process"]
        self._command += [str(prepared.folder / GGUF), str(settings.threads)]
        self._state: LanguageModelState = "starting"
        self._busy = threading.Lock()
        self._closed = threading.Event()
        self._pause = 1.0
        self.process = self._spawn()
        self._load()

    @property
    def state(self) -> LanguageModelState:
        if self._state == "ready" and self.process.poll() is not None and self._busy.acquire(blocking=False):
            try:
                if self._state == "ready":
                    self._give_up(self._death())
            finally:
                self._busy.release()
        return self._state

    def can_read(self, *texts: str) -> bool:
        scripts = {"devanagari" if is_devanagari(text) else "latin" for text in texts}
        return all(self.tokens_a_word.get(script, 0) <= _MAX_TOKENS_A_WORD for script in scripts)

    def score(self, question: str, finalists: list[str]) -> list[float] | None:
        """A score for each finalist, or None when there is none to be had in time."""
        seconds = self._settings.reader_seconds
        if self.state != "ready":
            return None
        if not finalists:
            return []
        if not self._busy.acquire(timeout=seconds):
            self._note("The language model was busy with other questions.")
            return None
        try:
            if self._state != "ready":
                return None
            scores = self._call(seconds, self._settings.reader_mode, question, finalists)
            self._pause = 1.0
            if all(map(math.isfinite, scores)):
                return scores
            self._note("The language model's scores are not numbers, so its file may be damaged.")
            return None
        except _ModelDownError as fault:
            self._give_up(fault)
            return None
        finally:
            self._busy.release()

    def close(self) -> None:
        self._closed.set()
        self._stop()

    def _spawn(self) -> "subprocess.Popen[bytes]":
        # In a session of its own, so that Ctrl-C reaches only us. It ends when its input closes.
        return subprocess.Popen(
            self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )

    def _load(self) -> None:
        try:
            counts = self._call(_LOAD_SECONDS, "count_tokens", list(SCRIPT_SAMPLES.values()))
        except _ModelDownError as fault:
            self._give_up(_ModelDownError(fault.state, f"{self._settings.reader} did not load. {fault}"))
            return
        for (script, sample), count in zip(SCRIPT_SAMPLES.items(), counts, strict=True):
            self.tokens_a_word[script] = count / len(sample.split())
        self._state = "ready"

    def _call(self, seconds: float, *request: object) -> list[float]:
        asks, answers = self.process.stdin, self.process.stdout
        assert asks
        assert answers
        late, process = threading.Event(), self.process

        def interrupt() -> None:
            late.set()
            process.kill()

        # Killing it ends either wait: for the reply, or for room in the pipe of a process that has stalled.
        watchdog = threading.Timer(seconds, interrupt)
        watchdog.daemon = True
        watchdog.start()
        line = b""
        try:
            with suppress(BrokenPipeError, ValueError):  # ValueError: `close` has closed the pipes.
                asks.write(json.dumps(request).encode() + b"\n")
                asks.flush()
                line = answers.readline()
        finally:
            watchdog.cancel()
        if late.is_set():
            raise _ModelDownError("slow", f"The language model took more than {seconds:g} s.")
        try:
            scores: list[float] = json.loads(line)
        except ValueError:
            raise self._death() from None
        return scores

    def _death(self) -> _ModelDownError:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(_DYING_SECONDS)
        self.process.kill()
        return _ModelDownError(
            "dead", f"The language model's process ended with status {self.process.wait()}."
        )

    def _give_up(self, fault: _ModelDownError) -> None:
        self._state = fault.state
        self._stop()
        if not self._closed.is_set():
            self._note(str(fault))
            threading.Thread(target=self._restart, name="reader-restart", daemon=True).start()

    def _restart(self) -> None:
        pause, self._pause = self._pause, min(2 * self._pause, _MAX_PAUSE)
        if self._closed.wait(pause):
            return
        try:
            self.process = self._spawn()
        except OSError as error:  # The shortage of memory that killed it may not be over.
            self._give_up(_ModelDownError("dead", f"The language model could not be started: {error}."))
            return
        self._load()
        if self._closed.is_set():
            self._stop()

    def _stop(self) -> None:
        self.process.kill()
        self.process.wait()
        for pipe in filter(None, (self.process.stdin, self.process.stdout)):
            with suppress(BrokenPipeError):
                pipe.close()

    def _note(self, fault: str) -> None:
        self.faults += 1
        self.last_fault = fault
        log.warning("%s Answering without it.", fault)
