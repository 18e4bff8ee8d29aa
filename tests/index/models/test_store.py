"""Preparing a model: what is said when it cannot be done, and that it is done only once."""

import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from app.settings import Settings
from index.models.encoders import Embedder, prepare_embedder, prepare_reranker
from index.models.language_model import prepare_language_model
from index.models.store import ModelError
from tests.index.models.checkpoints import edit_json, save_embedder, save_encoder


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return save_embedder(tmp_path_factory.mktemp("saved") / "model")


@pytest.fixture
def folder(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "model")


def python(code: str, **environment: object) -> subprocess.CompletedProcess:
    variables = os.environ | {name: str(value) for name, value in environment.items()}
    return subprocess.run([sys.executable, "-c", code], env=variables, capture_output=True, text=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "change", "cause"),
    [
        ("config.json", {"model_type": "mpnet"}, "model_type must be bert or .*, not mpnet"),
        ("config.json", {"hidden_act": "relu"}, "hidden_act must be gelu, not relu"),
        ("config.json", {"position_embedding_type": "relative_key"}, "must be absolute"),
        ("config.json", {"num_hidden_layers": 3}, "lacks 'encoder.layer.2"),
        ("1_Pooling/config.json", {"pooling_mode": "max"}, "mean or first-token pooling"),
        ("1_Pooling/config.json", {"pooling_mode": ["mean", "max"]}, "mean or first-token pooling"),
        ("1_Pooling/config.json", {"include_prompt": False}, "mean or first-token pooling"),
        ("config.json", b"{", "config.json cannot be read"),
        ("model.safetensors", b"version https://git-lfs", "weights are damaged"),
        ("model.safetensors", None, "no .safetensors weights"),
        ("tokenizer.json", None, "tokenizer.json cannot be read"),
        ("modules.json", None, "must be a sentence-transformers model"),
    ],
)
def test_an_unusable_embedder_is_named_with_the_cause(folder, tmp_path, file, change, cause):
    if change is None:
        (folder / file).unlink()
    elif isinstance(change, bytes):
        (folder / file).write_bytes(change)
    else:
        edit_json(folder / file, **change)
    for _attempt in range(2):
        with pytest.raises(ModelError, match=f"model cannot be the embedder.*{cause}"):
            prepare_embedder(str(folder), tmp_path / "cache")


@pytest.mark.slow
def test_a_model_in_the_wrong_role_is_refused(folder, tmp_path):
    for unfit in (folder, save_encoder(tmp_path / "classifier", labels=3)):
        with pytest.raises(ModelError, match="cross-encoder that gives one score"):
            prepare_reranker(str(unfit), tmp_path / "cache")
    with pytest.raises(ModelError, match=r"Give any other model as a \.gguf file"):
        prepare_language_model(str(folder), tmp_path / "cache")


def test_a_mistyped_folder_is_not_looked_for_on_the_hub(tmp_path):
    with pytest.raises(ModelError, match=r"missing does not exist"):
        prepare_reranker(str(tmp_path / "missing"), tmp_path / "cache")


@pytest.mark.slow
def test_a_model_is_prepared_once_unless_its_files_are_cleaned_away(folder, tmp_path):
    prepared = prepare_embedder(str(folder), tmp_path / "cache")
    written = (prepared.folder / "model.onnx").stat().st_mtime_ns
    assert prepare_embedder(str(folder), tmp_path / "cache") == prepared
    assert (prepared.folder / "model.onnx").stat().st_mtime_ns == written
    for file in prepared.folder.iterdir():
        file.unlink()
    assert prepare_embedder(str(folder), tmp_path / "cache") == prepared
    (prepared.folder / "model.onnx").write_bytes(b"")
    assert Embedder(str(folder), tmp_path / "cache", 1).fingerprint == prepared.fingerprint


MODELS_COMMAND = "from app.cli.main import main; main(['models'])"


def assert_download_failed(done: subprocess.CompletedProcess) -> None:
    assert done.returncode == 1
    assert "MiniLM-L12-v2 is not on disk and could not be downloaded" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.slow
def test_a_download_while_offline_fails_plainly(tmp_path):
    assert_download_failed(
        python(MODELS_COMMAND, HF_HUB_OFFLINE=1, HF_HUB_CACHE=tmp_path / "hub", SANDARBH_MODELS=tmp_path)
    )


@pytest.mark.slow
def test_a_download_through_a_refusing_proxy_fails_plainly(tmp_path):
    class Refusing(BaseHTTPRequestHandler):
        def do_CONNECT(self):
            self.send_error(407)

    with HTTPServer(("127.0.0.1", 0), Refusing) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        address = f"127.0.0.1:{proxy.server_port}"
        done = python(
            MODELS_COMMAND,
            https_proxy=f"http://{address}",
            no_proxy="",
            HF_ENDPOINT=f"https://{address}",
            HF_HUB_OFFLINE=0,
            HF_HOME=tmp_path / "hub",
            SANDARBH_MODELS=tmp_path,
        )
        proxy.shutdown()
    assert_download_failed(done)


@pytest.mark.slow
def test_prepared_models_need_no_hub_and_no_torch_and_report_to_nobody(tmp_path):
    settings = Settings()
    prepare_embedder(settings.embedder, settings.models)
    prepare_reranker(settings.reranker, settings.models)
    code = """
import os, sys
for name in ("CI", "GITHUB_ACTIONS", "ORT_DISABLE_TELEMETRY"):
    os.environ.pop(name, None)
from app.services import Services
from app.settings import Settings
from index.models.text_pair import TextPair
services = Services(Settings())
print(len(services.embedder.embed_question("loan")), len(services.reranker.score([TextPair("loan", "rent")])))
print({"huggingface_hub", "torch", "transformers"} & sys.modules.keys())
"""
    done = python(
        code, HF_HUB_OFFLINE=1, HOME=tmp_path, XDG_CACHE_HOME=tmp_path, SANDARBH_MODELS=settings.models
    )
    assert done.stdout.splitlines() == ["384 1", "set()"], done.stderr
    # With its telemetry on, ONNX Runtime keeps a device id and a queue of events here.
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_converting_a_model_needs_no_torch(folder, tmp_path):
    code = "import sys; from app.cli.main import main; main(['models'], standalone_mode=False)\n"
    done = python(
        code + "print({'torch', 'transformers'} & sys.modules.keys())",
        SANDARBH_EMBEDDER=folder,
        SANDARBH_RERANKER=save_encoder(tmp_path / "reranker", labels=1),
        SANDARBH_READER="off",
        SANDARBH_MODELS=tmp_path / "cache",
    )
    assert done.stdout.endswith("set()\n"), done.stderr
