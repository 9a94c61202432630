import phonenumbers
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from integration_tests.library.builders import attribute
from onefold.attributes import TYPES
from onefold.errors import OnefoldError
from onefold.records.cleaning import clean


def outcomes(type, values, **options):
    """Each value's cleaned form, or else its reason in angle brackets."""
    cleaned = clean(attribute(type, **options), pa.array(values, pa.string()))
    pairs = zip(cleaned.values.to_pylist(), cleaned.reasons.to_pylist(), strict=True)
    return [value or f"<{reason}>" for value, reason in pairs]


@pytest.mark.parametrize(
    ("type", "options", "expected", "spellings"),
    [
        (
            "person_name",
            {},
            "zoë obrien",
            ["Zoë O'Brien", " ZOE\u0308\u00a0 O’BRIEN\t"],
        ),
        ("person_name", {}, "प्रिया शर्मा", ["प्रिया  शर्मा"]),
        ("given_name", {}, "mary ann", ["Mary-Ann"]),
        ("given_name", {}, "<placeholder>", ["N/A", "unknown", "NULL"]),
        ("family_name", {}, "null", ["Null"]),
        (
            "organization_name",
            {},
            "renn and odel bv",
            ["Renn & Odel B.V.", "RENN AND ODEL, BV"],
        ),
        (
            "email",
            {},
            "a.b+c@x.example",
            ["A.B+c@X.example ", "mailto:a.b+c@x.example", "Ann <a.b+c@x.example>"],
        ),
        ("email", {}, "<unreadable>", ["ask at desk", "a@b@c"]),
        ("email", {}, "<placeholder>", ["noreply@x.example", "none"]),
        (
            "phone",
            {"region": "US"},
            "+14155550123",
            [
                "(415) 555-0123",
                "1.415.555.0123",
                "+1 415 555 0123",
                "011 1 415 555 0123",
                "tel:415-555-0123",
            ],
        ),
        (
            "phone",
            {"region": "gb"},
            "+442079460123",
            ["020 7946 0123", "+44 (0)20 7946 0123", "0044 20 7946 0123"],
        ),
        (
            "phone",
            {},
            "+14155550123x12",
            ["+1 415 555 0123 ext. 12", "001-415-555-0123x12"],
        ),
        ("phone", {}, "5550123", ["555-0123", "٥٥٥٠١٢٣"]),
        (
            "phone",
            {"region": "US"},
            "<placeholder>",
            ["0000000000", "999-999-9999", "123-456-7890"],
        ),
        ("phone", {}, "<unreadable>", ["call me", "12"]),
        (
            "domain",
            {},
            "x.example",
            ["https://WWW.x.example:443/a?b=c@d", "ann@x.example", "x.example."],
        ),
        ("domain", {}, "ann.github.io", ["ann.github.io"]),
        ("domain", {}, "<free_mail_host>", ["gmail.com", "ann@yahoo.co.uk"]),
        ("domain", {}, "<shared_host>", ["https://www.facebook.com/norvik"]),
        ("identifier", {}, "aB-03", [" aB-03"]),
        ("address", {}, "12 elm st apt 4", ["12 Elm St., Apt #4"]),
        ("postcode", {}, "gl28jb", ["GL2 8JB", "gl28jb"]),
        ("locality", {}, "st johns", ["St. John's"]),
        ("coordinates", {}, "52.5,-1", ["52.50, -1.0", "(52.5 -1)"]),
        ("coordinates", {}, "<unreadable>", ["91,0", "north"]),
        ("coordinates", {}, "<placeholder>", ["0.0,-0.0"]),
        (
            "birth_date",
            {},
            "1981-04-29",
            [
                "1981-04-29",
                "29 Apr 1981",
                "April 29th, 1981",
                "29.04.1981",
                "04/29/1981",
                "19810429",
                "1981/4/29",
                "1981-04-29T00:00:00+09:00",
            ],
        ),
        (
            "birth_date",
            {},
            "1981-04",
            ["1981-04", "1981-04-00", "April 1981", "04/1981"],
        ),
        ("birth_date", {}, "<ambiguous_date>", ["03/04/1981", "3.4.1981", "29/04/81"]),
        (
            "birth_date",
            {"format": "%d/%m/%Y"},
            "1981-04-03",
            ["03/04/1981", "1981-04-03"],
        ),
        ("birth_date", {}, "<unreadable>", ["1981-02-30", "19811341", "29 April"]),
        ("birth_date", {}, "<placeholder>", ["1900-01-01", "01/01/1900", "0000-00-00"]),
        (
            "datetime",
            {},
            "2024-03-01 11:00:00",
            [
                "2024-03-01T11:00:00Z",
                "2024-03-01 12:00:00.000+01:00",
                "1 March 2024 11:00 UTC",
                "2024-03-01 11:00",
            ],
        ),
        (
            "datetime",
            {},
            "2024-03-01 11:00:00.25",
            ["2024-03-01 11:00:00.250", "2024-03-01T12:00:00.25+01"],
        ),
        ("datetime", {}, "<unreadable>", ["1 March 2024 11:00 CST"]),
        (
            "number",
            {},
            "1234.5",
            ["1234.50", "$1,234.50", "1.234,5", "1 234,50 €", "1.2345e3", "+01234.5"],
        ),
        ("number", {}, "9007199254740993", ["9007199254740993.0"]),
        ("number", {}, "0", ["0", "-0.0"]),
        ("number", {}, "<ambiguous_number>", ["1,234"]),
        ("number", {"decimal_mark": "."}, "1234", ["1,234"]),
        ("number", {"decimal_mark": ","}, "1234", ["1.234"]),
        ("category", {}, "na", ["NA"]),
        ("text", {}, "c++ primer", ["C++  Primer"]),
        ("text", {}, "<blank>", ["", " ", "\t", "\u00a0", "\u200b"]),
    ],
)
def test_spellings_of_one_value_clean_alike(type, options, expected, spellings):
    assert outcomes(type, spellings, **options) == [expected] * len(spellings)


@pytest.mark.parametrize("type", TYPES)
@given(st.lists(st.text() | st.text("0123456789 -+:/.,eT@"), max_size=8))
def test_any_text_is_cleaned_as_it_would_be_alone(type, values):
    assert outcomes(type, values) == [outcomes(type, [value])[0] for value in values]


@pytest.mark.parametrize("region", sorted(phonenumbers.SUPPORTED_REGIONS))
def test_national_phone_numbers_agree_with_phonenumbers(region):
    kinds = phonenumbers.PhoneNumberType.FIXED_LINE, phonenumbers.PhoneNumberType.MOBILE
    numbers = filter(
        None, (phonenumbers.example_number_for_type(region, kind) for kind in kinds)
    )
    for number in numbers:
        national, e164 = (
            phonenumbers.format_number(number, style)
            for style in (
                phonenumbers.PhoneNumberFormat.NATIONAL,
                phonenumbers.PhoneNumberFormat.E164,
            )
        )
        cleaned = TYPES["phone"](attribute("phone", region=region)).read(
            pa.array([national, e164])
        )
        assert cleaned.to_pylist() == [e164, e164]


def test_an_unknown_region_is_named():
    with pytest.raises(OnefoldError, match="region 'UK'"):
        outcomes("phone", [], region="UK")
