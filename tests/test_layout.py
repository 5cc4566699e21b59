"""Imports point one way, and the heavy ones wait until they are needed."""

import ast
import pickle
import subprocess
import sys
from importlib import import_module
from importlib.util import resolve_name

import pytest
from rebuild import ROOT

import tokenlab

PACKAGE = ROOT / "tokenlab"
HELPER = ["lazy", "language", "writing"]
HELPER += ["algorithms", "data", "api", "views", "models", "checks", "borrow"]
APP = ["terminal", "report", "workspace", "runner", "progress", "lab", "browser"]
LAYERS = [*(f"tokenlab.{name}" for name in HELPER), "tokenlab_checks"]
LAYERS += [f"tokenlab_app.{name}" for name in APP]
LAYERS += ["tokenlab.classroom", "tokenlab_teacher", "tokenlab_app.cli"]
MAKERS = {"tiktoken", "sentencepiece", "tokenizers"}


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


def imports_of(path):
    """The full name of all that a file imports, at its top or inside a function."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), module_name(path.parent))
            yield from (f"{origin}.{alias.name}" for alias in node.names)


def run(program, *options, blocked=()):
    """Run `program` in a new Python, in which importing a `blocked` module raises."""
    block = f"import sys; sys.modules.update(dict.fromkeys({sorted(blocked)}))\n"
    command = [sys.executable, *options, "-c", block + program]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def run_bare(program):
    """With no installed package, and no threads, ctypes or subprocesses."""
    return run(program, "-S", blocked=["threading", "ctypes", "subprocess", "multiprocessing"])


def layer_of(name):
    (layer,) = [one for one in LAYERS if f"{name}.".startswith(f"{one}.")]
    return layer


def test_imports_point_one_way():
    for path in set(ROOT.glob("tokenlab*/**/*.py")) - set(ROOT.glob("tokenlab*/__*__.py")):
        layer = layer_of(module_name(path))
        for name in imports_of(path):
            if name.startswith("tokenlab") and name != "tokenlab":
                assert LAYERS.index(layer_of(name)) <= LAYERS.index(layer), (path, name)
            assert name.partition(".")[0] != "torch" or layer == "tokenlab.models", path


def test_a_learners_command_imports_nothing_of_the_teachers():
    program = "from tokenlab_app.cli import main; print(main(['fetch', 'gpt2']))"
    assert run(program, blocked=["tokenlab_teacher"]).endswith("0")


def test_the_core_imports_with_the_standard_library_alone():
    patterns = ["algorithms/*.py", "data/*.py", "api/*.py", "views/html.py", "views/tokens.py"]
    modules = {module_name(path) for pattern in patterns for path in PACKAGE.glob(pattern)}
    modules -= {f"tokenlab.api.{maker}_library" for maker in MAKERS}
    modules -= {"tokenlab.api.sentencepiece_training", "tokenlab.algorithms.fast_bpe"}
    assert run_bare(f"import {', '.join(sorted(modules))}; print('imported')") == "imported"


def test_check_needs_the_standard_library_alone():
    program = "from tokenlab import check, load; check('merge_pair', lambda ids, pair, new_id: ids)"
    assert run_bare(program).startswith("merge_pair: ")


def test_most_exercises_are_judged_rightly_with_the_standard_library_alone():
    """The stub, the worked answer and the known mistakes. The others say what they lack."""
    program = """
import contextlib, io, json, pathlib
from tokenlab import check
from tokenlab.checks.catalogue import EXERCISE_NAMES, exercise_named

def run_all(folder, lesson):
    namespace = {"display": print, "check": check}
    for cell in json.loads(next(pathlib.Path(folder).glob(lesson + "*")).read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            with contextlib.suppress(ImportError, NameError):
                exec("".join(cell["source"]), namespace)
    return namespace

judged = 0
for lesson, names in EXERCISE_NAMES.items():
    with contextlib.redirect_stdout(io.StringIO()):
        stubs, solved = run_all("exercises", lesson), run_all("solutions", lesson)
        for name in names:
            result = check(name, solved.get(name, print))
            assert result or result.status == "not checked" or "Error" in result.report, name
            if result:
                assert check(name, stubs[name]).status == "not started"
                for wrong, mistake in exercise_named(name).mistakes.items():
                    assert check(name, wrong).mistake_id == mistake.id, (name, mistake)
                judged += 1
print(judged)
"""
    assert int(run_bare(program)) >= 60


def test_the_checks_import_no_model_plot_or_widget():
    paths = set(PACKAGE.glob("checks/**/*.py")) - {PACKAGE / "checks/browser_timer.py"}
    paths |= set(ROOT.glob("tokenlab_checks/**/*.py"))
    modules = ", ".join(map(module_name, paths))
    run(f"import {modules}", blocked={"torch", "matplotlib", "ipywidgets", *MAKERS})


def test_the_courses_own_tokenizers_need_no_makers_library(tmp_path):
    program = f"""
import tokenlab
from tokenlab import BPE, SentencePieceBPE, Unigram, WordPiece
for kind in BPE, SentencePieceBPE, Unigram, WordPiece:
    kind.train("the cat sat on the mat " * 9, 280).save({str(tmp_path / "mine.json")!r})
    assert "cat" in tokenlab.show("the cat", {str(tmp_path / "mine.json")!r}).text
WordPiece.from_pretrained("bert-base-cased")
print(BPE.from_pretrained("gpt2").encode("hello world"))
"""
    assert run(program, blocked=MAKERS) == "[31373, 995]"


@pytest.mark.parametrize(
    ("name", "maker"),
    [("gpt2", "tiktoken"), ("t5-small", "sentencepiece"), ("bert-base-cased", "tokenizers")],
)
def test_a_vocabulary_needs_only_its_own_makers_library(name, maker):
    program = f"import tokenlab; print(tokenlab.load({name!r}).encode('hello'))"
    ids = run(program, blocked={"numpy", *MAKERS} - {maker})
    assert ids == str(tokenlab.load(name).encode("hello"))


@pytest.mark.parametrize(("kind", "name"), [("BPE", "cl100k_base"), ("Unigram", "t5-small")])
def test_the_courses_own_classes_encode_a_short_text_without_numpy(kind, name):
    text = "Pay 888, 안녕하세요, Tôi bán bàn"
    program = f"import tokenlab; print(tokenlab.{kind}.from_pretrained({name!r}).encode({text!a}))"
    assert run(program, blocked={"numpy"}) == str(tokenlab.load(name).encode(text))


def test_a_missing_library_is_not_blamed_on_the_file():
    program = """
import pytest, tokenlab
with pytest.raises(ImportError, match="sentencepiece"):
    tokenlab.load("tests/saved/library.model")
"""
    run(program, blocked=["sentencepiece"])


def test_the_lazy_names_are_those_that_editors_are_told_of():
    told = {name for name in imports_of(PACKAGE / "__init__.py") if name.startswith("tokenlab")}
    starred = {}
    exec("from tokenlab import *", starred)
    homes = dict(name.rsplit(".", 1)[::-1] for name in told)
    assert homes.keys() == set(tokenlab.__all__) <= set(dir(tokenlab))
    assert not hasattr(tokenlab, "nothing")
    for name, home in homes.items():
        assert starred[name] is getattr(import_module(home), name)


def test_a_name_can_be_replaced():
    program = "import tokenlab; tokenlab.check = 7; from tokenlab import check; print(check)"
    assert run_bare(program) == "7"


@pytest.mark.filterwarnings("ignore:The corpus has no")
@pytest.mark.parametrize("kind", ["BPE", "SentencePieceBPE", "Unigram", "WordPiece"])
def test_a_tokenizer_can_be_pickled_for_another_process(kind, tmp_path):
    mine = getattr(tokenlab, kind).train("the cat sat on the mat " * 9, 280)
    (path := tmp_path / "pickled").write_bytes(pickle.dumps(mine))
    program = f"import pickle; print(pickle.load(open({str(path)!r}, 'rb')).encode('the hat'))"
    assert run(program) == str(mine.encode("the hat"))
