"""Getting a real model, and what a learner is told when that cannot be done."""

import os
import socket
import subprocess
import sys

import pytest

from tokenlab import load


def run_python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


@pytest.fixture
def no_network(tmp_path):
    """An empty cache, and for a hub a local port that is ours but accepts no connection."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield {
            "TOKENLAB_DATA": str(tmp_path / "cache"),
            "HF_HOME": str(tmp_path / "hub"),
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "no_proxy": "127.0.0.1",
        }


@pytest.mark.model
def test_with_no_network_the_first_failure_names_the_command(no_network, tmp_path):
    code = "from tokenlab.models.pretrained import pretrained; pretrained('gpt2')"
    errors = run_python(code, **no_network).stderr
    assert "FetchError" in errors and "run `tokenlab fetch gpt2-model`" in errors
    assert "Retrying" not in errors
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_without_torch_the_import_says_how_to_get_it():
    code = "import sys; sys.modules['torch'] = None; import tokenlab.models.probes"
    last_line = run_python(code).stderr.splitlines()[-1]
    assert "needs torch" in last_line and "python start.py setup" in last_line


@pytest.mark.model
def test_an_unknown_name_lists_the_models():
    from tokenlab.models.pretrained import pretrained

    with pytest.raises(ValueError, match="'gpt-2'. Choose from: gpt2, smollm2"):
        pretrained("gpt-2")


@pytest.mark.parametrize("name", ["gpt2", "smollm2"])
@pytest.mark.model
def test_a_model_is_frozen_and_fits_its_tokenizer(name):
    from tokenlab.models.pretrained import fresh_pretrained
    from tokenlab.models.probes import generate

    model, tokenizer = fresh_pretrained(name), load(name)
    assert not model.training and not any(weight.requires_grad for weight in model.parameters())
    assert model.config.vocab_size == tokenizer.vocab_size
    (written,) = generate(model, [tokenizer.encode("one, two, three, four,")], 1)
    assert tokenizer.decode(written) == " five"
