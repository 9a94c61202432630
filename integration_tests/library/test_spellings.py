"""Values as people, spreadsheets and other programs write them."""

import unicodedata
from datetime import date, timedelta
from decimal import Decimal
from itertools import product

import pyarrow as pa
import pytest

from integration_tests.library.builders import attribute
from integration_tests.library.test_cleaning import outcomes
from onefold.attributes import TYPES
from onefold.records.cleaning import clean

US, DAY_FIRST = {"region": "US"}, {"format": "%d/%m/%Y"}
SAMPLES = {
    "person_name": "İlkay O'Brien-Yılmaz",
    "given_name": "Zoë",
    "family_name": "Straße",
    "organization_name": "Müller's Söhne & Co. B.V.",
    "email": "Zoë O'Brien <o'brien-1@x.example>",
    "phone": "Tel. +1 415-555-0123 ext. 12",
    "domain": "https://www.münchen-1.example/a",
    "identifier": "é aB-03",
    "tax_id": "VAT No. de 136-695-976",
    "address": "12-14 Rue d'Été",
    "postcode": "GL2 8JB",
    "locality": "St. John's",
    "coordinates": "52°30'N 1°W",
    "birth_date": "29-Apr-1981",
    "datetime": "2024-03-01T11:00:00Z",
    "number": "EUR -1 234.5",
    "category": "Men's T-shirts",
    "text": 'The "Ŝ" - it\'s 2nd',
}
ARABIC_DIGITS = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
DISGUISES = [
    lambda text: f"  {text}\t\r\n",
    lambda text: f"{text}\0\0",
    lambda text: f"\ufeff\u202a{text}\u202c\u200e",
    lambda text: text.replace(" ", "\N{NO-BREAK SPACE} "),
    lambda text: "\N{SOFT HYPHEN}".join(text),
    lambda text: unicodedata.normalize("NFD", text),
    lambda text: text.translate(str.maketrans("'\"-", "’”–")),
    lambda text: text.translate(str.maketrans("'-", "´−")),
    lambda text: text.translate(ARABIC_DIGITS),
    lambda text: text.translate(FULL_WIDTH),
]

# The type and its options, the outcome, and its spellings with bars between them.
SPELLINGS = [
    ("organization_name", {}, "acme", "Acme™|ACME®"),
    ("person_name", {}, "<placeholder>", "#NAME?|—|N / A"),
    ("address", {}, "12 1 2 elm", "12½ Elm|12 1/2 Elm"),
    ("postcode", {}, "2119", "02119|2119|2119.0|'02119"),
    ("postcode", {}, "<placeholder>", "00000|0"),
    ("identifier", {}, "<rounded_number>", "1.23457E+11|5E+15"),
    ("identifier", {}, "1E10", "1E10"),
    (
        "email",
        {},
        "a@x.example",
        "a@x.example;|a@x.example.|'a@x.example'|a @ x.example",
    ),
    (
        "email",
        {},
        "a@x.example",
        "Ann <mailto:a@x.example?subject=hi>|SMTP:a@x.example",
    ),
    ("email", {}, "a@münchen.example", "a@xn--mnchen-3ya.example (Ann)"),
    ("email", {}, "<unreadable>", "ann lee@x.example|a@x.example; b@x.example"),
    ("domain", {}, "x.example", "<http://x.example>,|http:/x.example|http//x.example"),
    ("domain", {}, "x.example", "https://http://x.example|www. x.example|x.example\\a"),
    ("domain", {}, "münchen.example", "xn--mnchen-3ya.example"),
    ("domain", {}, "<unreadable>", "St. Louis"),
    (
        "domain",
        {},
        "straße.example",
        "Straße.example|STRAẞE.example|xn--strae-oqa.example",
    ),
    ("domain", {}, "strasse.example", "STRASSE.example"),
    (
        "email",
        {},
        "gross@straße.example",
        "Groß@Straße.example|gross@xn--strae-oqa.example",
    ),
    ("person_name", {}, "bram odel", "Odel, Bram|ODEL,Bram"),
    ("tax_id", {}, "136695976", "DE136695976|de 136 695 976|136.695.976|136695976.0"),
    ("tax_id", {}, "136695976", "USt-IdNr.: DE-136695976|VAT No. DE136695976"),
    ("tax_id", {}, "403019261", "BE 0403.019.261|0403019261|BE403019261"),
    ("tax_id", {}, "107787577", "CHE-107.787.577 IVA|CHE107787577MWST|107.787.577"),
    ("tax_id", {}, "303265045", "FR 40 303 265 045|40303265045|303 265 045"),
    ("tax_id", {}, "1234567897", "SE123456789701|123456-7897"),
    ("tax_id", {}, "u13585627", "ATU13585627|AT U 135 856 27|U13585627"),
    ("tax_id", {}, "b58378431", "ESB58378431|CIF B-58378431"),
    ("tax_id", {}, "004495445b01", "NL004495445B01|0044.95.445.B.01"),
    ("tax_id", {}, "94259216", "EL 094259216|GR094259216"),
    ("tax_id", {}, "rssmra80a01h501u", "RSSMRA80A01H501U"),
    ("tax_id", {}, "sc204417", "SC204417"),
    ("tax_id", {}, "qx77120", "QX-77/120"),
    (
        "tax_id",
        {},
        "213800kud8lajwsq9d15",
        "213800KUD8LAJWSQ9D15|LEI 2138 00KU D8LA JWSQ 9D15",
    ),
    ("tax_id", {}, "pt3qb789tsuidf371261", "PT3QB789TSUIDF371261"),
    (
        "tax_id",
        {},
        "<placeholder>",
        "pending|DE999999999|000000000|NL000000000B01|DE|XXXXXX",
    ),
    (
        "tax_id",
        {},
        "<placeholder>",
        "ATU99999999|GB123456789|applied 03/2024|999999990|0",
    ),
    ("tax_id", {}, "<rounded_number>", "1.36696E+08"),
    ("phone", US, "+14155550123", "415_555_0123|415·555·0123|[415] 555~0123"),
    ("phone", US, "+14155550123", "415 555 0123 (home)|M: 415 555 0123 evenings"),
    ("phone", US, "+14155550123", "4155550123.0|4.155550123E9|001-415-555-0123"),
    ("phone", US, "<rounded_number>", "4.15555E+09"),
    ("phone", {}, "4155550123x12", "415 555 0123 (ext 12)|415_555_0123 #12"),
    ("phone", {}, "5550123", "555-0123 cell"),
    ("phone", {}, "18003569377", "1-800-FLOWERS"),
    ("coordinates", {}, "52.5,-1", "52.5° N, 1.0° W|N52.5 W1|52º30′00″N 1°0'0\"W"),
    ("coordinates", {}, "52.5,-1", "52,5; -1,0|POINT(-1 52.5)|lat: 52.5, lon: -1"),
    ("coordinates", {}, "<unreadable>", "52,5,1|52.5,-1,30|1W 52N"),
    ("number", {}, "-1234.5", "(1,234.50)|1.234,50-|-US$1,234.5|-1'234.50 CHF"),
    ("number", {}, "0.125", "0,125|.125"),
    ("number", {"decimal_mark": ","}, "0.125", "0,125|0.125"),
    ("number", {}, "12", "12,-|R$ 12,00"),
    ("number", {}, "<unreadable>", "5'11|12 34|12 kg"),
    ("number", {}, "<too_long>", "9" * 400),
    ("person_name", {}, "<too_long>", "Ann " * 251),
    ("person_name", {}, "ann", "Ann".ljust(4_000)),
    ("domain", {}, "x.example", f"x.example/?{'a' * 4_000}"),
    ("domain", {}, "<unreadable>", f"{'x' * 250}.example"),
    ("birth_date", {}, "1981-04-29", "1981年4月29日|19810429.0|29APR1981|'1981-04-29"),
    ("birth_date", {}, "1981", "1981|1981.0|00/00/1981|1981-00-00"),
    ("birth_date", {}, "<ambiguous_date>", "29041981|Apr 29 81|3 Apr 04 12:00 +0100"),
    ("birth_date", {}, "<unreadable>", "-0050-01-01|29705|1981-29-04"),
    ("birth_date", DAY_FIRST, "1981-04-03", "3.4.1981|03041981|Fri 03-04-1981 00:00"),
    ("birth_date", {"format": "%d/%m/%y"}, "1955-04-03", "03/04/55"),
    ("birth_date", {"format": "%Y-%d-%m"}, "1981-04-03", "1981-03-04|1981/03/04"),
    ("birth_date", {"format": "%m%Y"}, "1981-04", "041981"),
    ("datetime", {}, "2024-03-13 13:00:00", "3/13/2024 1:00 p.m.|20240313130000"),
    ("datetime", {}, "2024-03-13 13:00:00", "Wed Mar 13 2024 14:00:00 GMT+0100 (CET)"),
]


@pytest.mark.parametrize("type", TYPES)
def test_typography_and_letter_case_change_no_value(type):
    sample = SAMPLES[type]
    cases = [str] if type == "identifier" else [str, str.upper, str.lower, str.title]
    spellings = [disguise(case(sample)) for case, disguise in product(cases, DISGUISES)]
    (expected,) = outcomes(type, [sample])
    assert not expected.startswith("<")
    assert outcomes(type, spellings) == [expected] * len(spellings)


@pytest.mark.parametrize(("type", "options", "expected", "spellings"), SPELLINGS)
def test_spellings(type, options, expected, spellings):
    assert set(outcomes(type, spellings.split("|"), **options)) == {expected}


@pytest.mark.parametrize("order", ["%d{0}%m{0}%Y", "%m{0}%d{0}%Y"])
@pytest.mark.parametrize("frame", ["{}", "%a, {}", "{} 00:00", "12:30 {}", "on {}"])
def test_a_date_is_read_rightly_or_reported_and_never_guessed(order, frame):
    days = [date(1981, 1, 1) + timedelta(step) for step in range(0, 365, 11)]
    for gap in ("/", ".", "-", " ", ", ", " / ", "_", "\\"):
        texts = [day.strftime(frame.format(order.format(gap))) for day in days]
        assert outcomes("birth_date", texts) == [
            str(day) if day.day > 12 or day.day == day.month else "<ambiguous_date>"
            for day in days
        ]
        told = outcomes("birth_date", texts, format=order.format("/"))
        assert told == list(map(str, days))


@pytest.mark.parametrize(
    ("type", "options", "value", "expected"),
    [
        ("number", {"decimal_mark": ","}, 1.234, "1.234"),
        ("number", {"decimal_mark": ","}, Decimal("1.250"), "1.25"),
        ("birth_date", {"format": "%Y-%d-%m"}, date(1981, 4, 3), "1981-04-03"),
        ("birth_date", {"format": "%d%m%Y"}, 12041981, "1981-04-12"),
    ],
)
def test_an_option_applies_only_where_the_type_leaves_doubt(
    type, options, value, expected
):
    cleaned = clean(attribute(type, **options), pa.array([value]))
    assert cleaned.values.to_pylist() == [expected]


def test_a_wildcard_is_spelled_as_freely_as_a_value():
    found = outcomes("text", ["Zoë's shop", "Zoe's shop"], exclude=("ZOE\u0308’S *",))
    assert found == ["<excluded>", "zoe's shop"]
