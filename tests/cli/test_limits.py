import openpyxl
import pytest

FILES = {
    "power.csv": "1,1e999999999,1\n2,2,-1\n",
    "digits.csv": "9" * 1000 + ",1\n2,-1\n",
    "index.libsvm": "1 999999999:1\n-1 1:1\n",
    "wide.csv": "1," * 50_000 + "1\n" + "2," * 50_000 + "-1\n",
    "long.csv": "1,1\n2,-1\n" * 600_000,
}


@pytest.mark.parametrize(
    "arguments",
    [
        *(["solve", name] for name in FILES),
        ["solve", "--kernel", "poly", "--degree", "10000000"],
        ["solve", "-C", "1e999999999"],
        ["kkt", "min x^(10^9)"],
        ["kkt", "min " + "(" * 99 + "x" + ")" * 99],
        ["smo", "--steps", "999999999"],
        ["exercise", "--count", "999999999"],
        ["check", "long.csv"],
    ],
    ids=lambda arguments: " ".join(arguments)[:40],
)
def test_past_a_limit_one_message_names_it(cli, tmp_path, arguments):
    for name in set(arguments) & set(FILES):
        (tmp_path / name).write_text(FILES[name])
    ran = cli(*arguments)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert "the limit on" in ran.err


def test_one_far_cell_in_a_workbook_is_refused_before_it_is_loaded(cli, tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["CL1000000"] = 1, 1
    book.save(tmp_path / "far.xlsx")
    assert "the limit on" in cli("solve", "far.xlsx").err
