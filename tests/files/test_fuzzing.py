"""Whatever is in a table, a list or a rules file, the answer is the right result or a plain message."""

import csv
import io
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
import tomli_w
import xlsxwriter
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from steward.files.formulas import restore
from steward.files.reading.tables import read_table
from steward.rules import Rules, preset_titles
from steward.support.errors import StewardError
from steward.workspace import Workspace
from steward.workspace.lists import EntryOptions
from steward.workspace.planning import plan_import

HEADERS = ["id", "Name", "Email", "Phone", "Status", "Opt out", "Updated", "Country", "reason", "MD5", "", "Notes"]
OWN_LIST = ["list", "type", "value", "reason", "date", "expires"]
AWKWARD = [
    *("", " ", "null", "007", "4.4E+11", "#REF!", "=1+1", '="0"', "'", '"', "\0", "²", "٣", "\ufeff", "\u2028", "🚀"),
    *("Ida Renwick", "ida@tarn.example", "@", "*@fen.example", "+44 20 7946 0000", "linkedin.com/in/", "http://["),
    *(
        "yes",
        "Unsubscribed",
        "bounce",
        "5.1.1",
        "01/02/2026",
        "31/31/31",
        "0001-01-01 00:00+14",
        "9" * 30,
        "A" * 43 + "=",
    ),
]
cells = st.sampled_from(AWKWARD) | st.text(max_size=8)
pieces = st.sampled_from([*',,,;\t""\n\n\r', "sep=", "Total", *HEADERS, *AWKWARD])


@st.composite
def tables(draw: st.DrawFn) -> str:
    headers = draw(st.lists(st.sampled_from(HEADERS), min_size=1, max_size=6) | st.just(OWN_LIST))
    row = st.lists(cells, min_size=len(headers), max_size=len(headers)) | st.lists(cells, max_size=8)
    return as_csv([headers, *draw(st.lists(row, max_size=6))])


def as_csv(rows: list[list[str]], **dialect: object) -> str:
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture(scope="module")
def path(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("fuzz") / "file"


@pytest.fixture(scope="module")
def workbook() -> dict[str, bytes]:
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Name", "Seen"])
        sheet.write_row(1, 0, ["Ida", 45000], book.add_format({"num_format": "yyyy-mm-dd"}))
    with zipfile.ZipFile(data) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def check_even_or_refused(path: Path) -> None:
    with suppress(StewardError):
        table = read_table(path)
        assert all(table.headers) and len(set(table.headers)) == len(table.headers) > 0
        assert all(len(row) == len(table.headers) for row in table.rows)


@settings(max_examples=300)
@given(st.binary(max_size=200) | st.lists(pieces).map(lambda each: "".join(each).encode()))
def test_any_bytes_give_an_even_table_or_a_message(path: Path, data: bytes) -> None:
    path.write_bytes(data)
    check_even_or_refused(path)


@settings(max_examples=200)
@given(
    st.lists(st.text("aé ,;\t|\"'\n=", max_size=8), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_well_formed_file_is_read_as_written(
    path: Path, notes: list[str], separator: str, quoting: int, encoding: str
) -> None:
    # A cell whose lines are as wide as rows cannot be told from two stray quotes, and is set aside.
    assume(all("\n" not in note or note.count(separator) < 2 for note in notes))
    rows = [[f"p{n}@tarn.example", note, "Ida"] for n, note in enumerate(notes)]
    path.write_bytes(as_csv([["Email", "Notes", "Name"], *rows], delimiter=separator, quoting=quoting).encode(encoding))
    table = read_table(path)
    assert (table.rows, table.set_aside) == ([list(map(restore, row)) for row in rows], [])


@settings(max_examples=200)
@given(st.lists(st.tuples(st.integers(0, 200), st.sampled_from(['"', ",", '","', ',"', '",'])), max_size=2))
@example([(0, '"'), (99, ',"'), (132, '"')])
def test_stray_quotes_and_separators_swallow_no_row(path: Path, strays: list[tuple[int, str]]) -> None:
    body = "".join(f"{n},Ida,Renwick,ida{n}@tarn.example\n" for n in range(6))
    for place, stray in strays:
        place %= len(body)
        body = body[:place] + stray + body[place:]
    path.write_text("id,First name,Last name,Email\n" + body)
    table = read_table(path)
    assert len(table.rows) + len(table.set_aside) == 6


@settings(max_examples=200)
@given(st.data())
def test_a_damaged_workbook_gives_an_even_table_or_a_message(
    path: Path, workbook: dict[str, bytes], data: st.DataObject
) -> None:
    name = data.draw(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/workbook.xml"]))
    start = len(workbook[name]) - data.draw(st.integers(0, 400))
    patch = data.draw(st.sampled_from([b"", b"9", b"0", b"-", b"9999999999", b"Z", b"<", b'"', b"&", b"\xff"]))
    damaged = workbook[name][:start] + patch + workbook[name][start + data.draw(st.integers(0, 3)) :]
    with zipfile.ZipFile(path, "w") as archive:
        for each, content in (workbook | {name: damaged}).items():
            archive.writestr(each, content)
    check_even_or_refused(path)


@settings(max_examples=40)
@given(st.lists(tables(), min_size=1, max_size=2))
def test_every_row_of_any_table_is_accounted_for(tmp_path_factory: pytest.TempPathFactory, weeks: list[str]) -> None:
    folder = tmp_path_factory.mktemp("table")
    with Workspace.create(folder / "test.steward") as workspace:
        for text in weeks:
            (folder / "crm.csv").write_bytes(text.encode())
            with suppress(StewardError):
                plan = workspace.plan_import(folder / "crm.csv", dates="dmy")
                for missing in plan.missing_columns():
                    if free := [each for each in missing.candidates if each not in plan.renamed]:
                        plan.rename(missing.header, free[0])
                    else:
                        plan.go_without(missing.header)
                (report,) = workspace.import_files([plan])
                assert report.read == report.new + report.changed + report.unchanged + report.set_aside
        assert workspace.entities.check() == []


@settings(max_examples=150)
@given(tables())
def test_any_table_gets_a_field_for_each_column(path: Path, text: str) -> None:
    path.write_bytes(text.encode())
    with suppress(StewardError):
        plan = plan_import(path)
        assert list(plan.mapping) == plan.table.headers and set(plan.mapping.values()) <= set(plan.kind.targets())


@pytest.fixture(scope="module")
def workspace(tmp_path_factory: pytest.TempPathFactory):
    with Workspace.create(tmp_path_factory.mktemp("lists") / "test.steward") as made:
        yield made


@settings(max_examples=150)
@given(tables() | st.lists(pieces).map("".join), st.sampled_from(["", "unsubscribe", "bounce", "contacted"]))
def test_any_list_is_loaded_whole_or_not_at_all(workspace: Workspace, path: Path, text: str, reason: str) -> None:
    path.write_bytes(text.encode())
    before, added = len(workspace.lists.find()), 0
    with suppress(StewardError):
        added = sum(workspace.lists.add_file(path, EntryOptions(reason), confirmed=True).added.values())
    assert len(workspace.lists.find()) == before + added


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(["{}", " {} ", '"{}"', "{},", "{};", "Ida <{}>", "mailto:{}", '"{}', "{}\n"]), min_size=1),
    st.sampled_from(["", "Email\n", "Unsubscribed in May\n\n", "E-Mail-Adresse;\n"]),
)
def test_a_typed_list_loses_no_address(workspace: Workspace, path: Path, forms: list[str], head: str) -> None:
    forms = [*forms, "{}"]
    addresses = [f"p{n}.{workspace.revision()}@tarn.example" for n in range(len(forms))]
    path.write_text(head + "\n".join(form.format(each) for form, each in zip(forms, addresses, strict=True)))
    workspace.lists.add_file(path, EntryOptions("unsubscribe"))
    assert set(addresses) <= {each.key for each in workspace.lists.entries(workspace.lists.find()[: 2 * len(forms)])}


toml_values = st.recursive(
    st.booleans() | st.integers() | st.floats() | st.dates() | cells | st.sampled_from(["email", "learned", "exact"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(cells, inner, max_size=2),
    max_leaves=3,
)


def places_in(node: object) -> list[tuple[dict | list, object]]:
    items = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list | tuple) else ()
    return [place for key, child in items for place in ((node, key), *places_in(child))]


def check_valid_or_refused(path: Path) -> None:
    with suppress(StewardError):
        rules = Rules.load(path)
        assert Rules.from_toml(rules.to_toml()) == rules


@settings(max_examples=300)
@given(st.sampled_from(list(preset_titles())), st.data())
def test_rules_with_any_value_are_valid_or_get_a_message(path: Path, preset: str, data: st.DataObject) -> None:
    content = Rules().with_preset(preset).model_dump(mode="json", exclude_none=True)
    holder, key = data.draw(st.sampled_from(places_in(content)))
    holder[key] = data.draw(toml_values)
    path.write_text(tomli_w.dumps(content), "utf-8")
    check_valid_or_refused(path)


@settings(max_examples=200)
@given(st.integers(0, 2_000), st.integers(0, 20), st.binary(max_size=5) | st.just(b"9" * 5_000) | st.just(b"[" * 2_000))
def test_damaged_rules_are_valid_or_get_a_message(path: Path, place: int, length: int, patch: bytes) -> None:
    text = Rules().with_preset("cascade").to_toml().encode()
    path.write_bytes(text[: place % len(text)] + patch + text[place % len(text) + length :])
    check_valid_or_refused(path)
