import re

import pytest
from rich.cells import cell_len

import derive
from tests.render.samples import SAMPLES


@pytest.mark.parametrize("name", SAMPLES)
def test_every_width_in_both_languages(name):
    result = SAMPLES[name]()
    for lang, width, ascii in [
        ("en", 60, True),
        ("zh", 60, False),
        ("en", 80, False),
        ("zh", 80, True),
        ("zh", 120, False),
    ]:
        text = result.render(lang=lang, width=width, ascii=ascii)
        # A command to copy is never broken.
        assert max(cell_len(row) for row in text.splitlines() if not row.startswith("  derive check")) <= width
        assert not re.search(r"^[│ ]*[，。、；）]", text, re.MULTILINE)
        assert "\x1b" not in text
        assert text.isascii() or not (ascii and lang == "en") or "names" in name or "check" in name


def test_ansi_is_the_text_with_colour():
    lesson = derive.lesson()
    assert re.sub(r"\x1b\[[\d;]*m", "", lesson.render("ansi")) == lesson.render()


def test_a_chain_is_aligned_and_no_tuple_is_broken():
    rows = derive.solve().render(width=60).splitlines()
    start = next(k for k, row in enumerate(rows) if "w = (2/9)" in row)
    assert {row.index("=") for row in rows[start : start + 5] if "=" in row} == {7}
    assert all(row.count("(") == row.count(")") for row in rows[start : start + 5])
