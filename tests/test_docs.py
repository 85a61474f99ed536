"""The manual's examples run, and the gallery is what the code makes today."""

import os
import re
import runpy
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import nbformat
import pytest
from helpers import ROOT, need, need_fonts, pdf_text, rows_of
from nbclient import NotebookClient

import exactnb
import exactnb.kinds
from exactnb.marking.mistakes import MISTAKES, OTHER_TOOLS
from exactnb.report.wording import bundled
from exactnb.settings import described

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "reports/README.md"]


def blocks(page):
    """Each fenced block's language, file name and text."""
    return re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("name", ["README", "docs/student", "docs/lecturer", "docs/reference", "docs/conventions"])
def test_examples_run(name, tmp_path):
    """A block with a name is a file, `sh` and `python` are run, and `text` is from the output before it."""
    need("bash")
    env, output, runs = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}, "", 0
    for language, file, text in blocks(ROOT / f"{name}.md"):
        if file:
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_text(text, "utf-8")
        elif language in ("sh", "python"):
            runner = ["bash", "-ec"] if language == "sh" else [sys.executable, "-c"]
            done = subprocess.run([*runner, text], cwd=tmp_path, env=env, capture_output=True, encoding="utf-8")
            assert done.returncode == ("exactnb check" in text), done.stderr
            output, runs = " ".join(done.stdout.split()), runs + 1
        elif language == "text":
            assert [line for line in text.splitlines() if " ".join(line.split()) not in output] == []
    assert runs


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_reference_has_every_setting_and_mistake():
    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    names = [*described(), *(mistake.name for mistake in (*MISTAKES, *OTHER_TOOLS))]
    assert [name for name in names if f"`{name}`" not in reference] == []


def test_the_notebook_runs(monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    notebook = nbformat.read(ROOT / "docs/tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=120).execute()
    assert "### Posteriors" in notebook.cells[1].outputs[0].data["text/markdown"]


def test_a_new_kind_is_one_file_and_its_wording(run, file, tmp_path, monkeypatch):
    code, wording = (text for _, name, text in blocks(ROOT / "docs/architecture.md") if name)
    file("geometric.py", code)
    monkeypatch.setattr(exactnb.kinds, "__path__", [*exactnb.kinds.__path__, str(tmp_path)])
    for section, sentences in tomllib.loads(wording).items():
        for key, sentence in sentences.items():
            monkeypatch.setitem(bundled("en"), f"{section}.{key}", sentence)
    table = file("tries.csv", "misses,who\n0,pro\n1,pro\n0,pro\n3,new\n1,new\n2,new\n")
    problem = (table, "--geometric", "misses", "--target", "who")
    assert "P(misses = 2 | pro) = 3/4 × (1 − 3/4)² = 3/64" in run("solve", *problem, "-q", "misses=2").out
    assert "2 for the features" in run("solve", *problem).out
    assert run("check", *problem, "-q", "misses=2", file("a.txt", "P(misses=2 | new) = 4/27")).status == 0
    assert [row[2] for row in rows_of(run("predict", *problem, table).out)[1:]] == ["pro", "new", "pro", *["new"] * 3]
    assert run("evaluate", *problem, "--leave-one-out", "--format", "json").json["total"] == 6
    assert run("homework", *problem, "--variants", 2, "--seed", 1, "--format", "text", "-o", "hw").status == 0


def test_imports_follow_the_architecture():
    table = re.findall(r"^\| (`[^|]+`) \|", (ROOT / "docs/architecture.md").read_text("utf-8"), re.MULTILINE)
    layer = {name: i for i, row in enumerate(table) for name in re.findall(r"`(\w+)`", row)}
    for path in (ROOT / "exactnb").rglob("*.py"):
        first, *rest = path.relative_to(ROOT / "exactnb").with_suffix("").parts
        pattern = rf"^ *from \.{{{1 + len(rest)}}}(?:(\w+)[\w.]* import (.*)| import (.*))"
        for module, names, modules in re.findall(pattern, path.read_text("utf-8"), re.MULTILINE):
            # The kinds' names are only a listing of files, which imports none of them.
            if not first.startswith("__") and names != "kind_names":
                assert all(
                    layer[used] <= layer[first] for used in (module or modules.partition(" as ")[0]).split(", ")
                ), (path, module)


def comparable(path):
    """The bytes of a PDF or a zip depend on the versions of fonts and compressors."""
    if path.suffix == ".docx":
        return zipfile.ZipFile(path).read("word/document.xml")
    return pdf_text(path, "-layout") if path.suffix == ".pdf" else path.suffix == ".png" or path.read_text("utf-8")


def test_the_gallery_is_fresh(tmp_path, monkeypatch):
    need_fonts("Noto Serif CJK SC")
    monkeypatch.setattr("exactnb.system.workers.cores", lambda: 1)
    runpy.run_path(str(ROOT / "reports/make.py"))["make"](tmp_path)
    stored = {path.name for path in (ROOT / "reports").glob("*.*")} - {"README.md", "make.py"}
    assert stored == {path.name for path in tmp_path.iterdir()}
    stale = [name for name in stored if comparable(tmp_path / name) != comparable(ROOT / "reports" / name)]
    assert stale == [], "Run python reports/make.py"
