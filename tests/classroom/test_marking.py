import csv
import json
from fractions import Fraction

import pytest

import derive
from derive import InputError
from tests.support import CASES, needs_tex


def working(found, alpha=lambda values: values, w=lambda values: values, b=lambda value: value):
    def listed(change, values):
        return ", ".join(map(str, change(list(map(Fraction, values)))))

    weights = f"w = ({listed(w, found['w'])})\n" if found["w"] else ""
    return f"alpha = ({listed(alpha, found['alpha'])})\n{weights}b = {b(Fraction(found['b']))}\n"


def rows_of(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return {row["student"] or row["file"]: row for row in csv.DictReader(stream)}


@pytest.mark.parametrize("format", ["html", pytest.param("pdf", marks=needs_tex)])
def test_a_teachers_week(cli, tmp_path, format):
    (tmp_path / "roster.txt").write_text("s1\ns2\ns12\n学生甲\n=1+1\ns6\ns7\ns8\n", encoding="utf-8")
    assert cli("exercise", "--roster", "roster.txt", "--format", format, "--lang", "zh", "-o", "week").status == 0
    assert {path.name for path in (tmp_path / "week").iterdir()} == {
        f"worksheets.{format}",
        f"worked-key.{format}",
        "key.json",
    }
    key = json.loads((tmp_path / "week" / "key.json").read_text(encoding="utf-8"))
    found = {entry["id"]: entry["answer"] for entry in key["exercises"]}
    (tmp_path / "in").mkdir()
    for name, content in {
        "S1.txt": working(found["s1"]).encode("utf-16"),
        "hw3-s2.md": working(found["s2"], b=lambda b: -b).encode(),
        "s12 final.txt": working(found["s12"], w=lambda w: [3 * x for x in w], b=lambda b: 3 * b).encode(),
        "学生甲的作业.txt": ("解：" + working(found["学生甲"], alpha=lambda a: [*a[:-1], -a[-1]])).encode("gbk"),
        "=1+1.txt": b"b = ?!",
        "s7.pdf": b"%PDF-1.4",
        "s8.txt": b"b = 1\n" * 100_000,
        "stranger.txt": b"b = 1",
        ".DS_Store": b"\0",
    }.items():
        (tmp_path / "in" / name).write_bytes(content)

    ran = cli("check", "in", "--key", "week/key.json", "--marks", "marks.csv", "--feedback", "back")
    rows = rows_of(tmp_path / "marks.csv")
    assert ran.status == 1
    assert [row["verdict"] for row in rows.values()] == (
        "correct wrong wrong wrong incomplete missing unreadable oversized unmatched".split()
    )
    for student, line, mistake in [("s2", "3", "b_sign"), ("s12", "2", "w_rescaled"), ("学生甲", "1", "signed_alpha")]:
        assert rows[student]["first_wrong_line"] == line
        assert mistake in rows[student]["mistakes"].split()
        assert mistake in ran.out
    assert [rows["s2"][part] for part in ("alpha", "w", "b", "needs_a_look")] == ["correct", "correct", "wrong", "no"]
    assert rows["'=1+1"]["needs_a_look"] == "yes"
    assert len(list((tmp_path / "back").iterdir())) == 5
    assert "Wrong from line 3" in (tmp_path / "back" / "s2.txt").read_text(encoding="utf-8")


def test_the_stored_key_opens(tmp_path):
    for entry in json.loads((CASES / "key-1.json").read_text(encoding="utf-8"))["exercises"]:
        (tmp_path / f"{entry['id']}.txt").write_text(working(entry["answer"]))
    assert [own["verdict"] for own in derive.check(tmp_path, key=CASES / "key-1.json").files] == ["correct"] * 4


@pytest.mark.parametrize("text", ["", "[]", '{"format_version": 1, "exercises": [{}]}', '{"format_version": 99}'])
def test_a_broken_key_is_refused(tmp_path, text):
    (tmp_path / "1.txt").write_text("b = 1")
    (tmp_path / "key.json").write_text(text)
    with pytest.raises(InputError, match=r"key\.json"):
        derive.check(tmp_path, key=tmp_path / "key.json")


def test_following_through_earns_nothing_from_zero(tmp_path):
    (tmp_path / "half.txt").write_text("a = (1/9, 1/9, 2/9)\nw = (1/3, 1/3)\nb = 0")
    (tmp_path / "zero.txt").write_text("a = (0, 0, 0)\nw = (0, 0)\nb = 1")
    (tmp_path / "part.txt").write_text("w1 = 2/3\nb = -1")
    derive.check(tmp_path, marks=tmp_path / "marks.csv")
    assert {name: [row["alpha"], row["w"], row["b"]] for name, row in rows_of(tmp_path / "marks.csv").items()} == {
        "half": ["wrong", "follows", "follows"],
        "zero": ["wrong", "wrong", "wrong"],
        "part": ["missing", "missing", "correct"],
    }


def test_a_link_is_not_followed_and_a_submission_is_not_overwritten(tmp_path):
    (tmp_path / "secret").write_text("b = -1")
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.txt").symlink_to(tmp_path / "secret")
    (tmp_path / "in" / "b.csv").write_text("b = -1")
    assert [own["trouble"] for own in derive.check(tmp_path / "in").files] == ["unreadable", None]
    with pytest.raises(InputError):
        derive.check(tmp_path / "in", marks=tmp_path / "in" / "b.csv")
    assert (tmp_path / "in" / "b.csv").read_text() == "b = -1"
