import subprocess

import pytest

import derive
from derive.render import pdf
from tests.render.samples import SAMPLES
from tests.support import needs_tex


@needs_tex
@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("name", SAMPLES)
def test_it_compiles_with_nothing_overfull_or_missing(name, lang):
    content, log = pdf.compiled(SAMPLES[name]().render("latex", lang=lang))
    assert content.startswith(b"%PDF")
    assert "Overfull" not in log
    assert "Missing character" not in log


@needs_tex
def test_chinese_names_the_engine_that_it_needs(tmp_path):
    derive.solve().save(tmp_path / "a.tex", title="作业")
    ran = subprocess.run(["pdflatex", "-interaction=nonstopmode", "a.tex"], cwd=tmp_path, capture_output=True)
    assert b"Build it with xelatex" in ran.stdout
    assert ran.returncode


@needs_tex
def test_two_fragments_fit_into_a_document():
    fragment = derive.solve().render("latex", fragment=True)
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb,array,booktabs,longtable,tikz}\begin{document}"
    assert pdf.compiled(f"{preamble}\n{fragment}{fragment}\\end{{document}}")[0]


def test_without_tex_the_message_offers_html(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(derive.InputError, match=r"handout\.html"):
        derive.solve().render("pdf")
