"""The cost of a whole build on other shapes of data, as a multiple of that on people.

Each shape is a query on the generated people, so it has their duplicates and mistakes.
"""

import argparse
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import aside, build_after_parse, people_file, scratch_project
from testbed.cold_start import Cost
from testbed.people import PEOPLE_ATTRIBUTES
from testbed.project import configure

PLAIN = {name: name for name in PEOPLE_ATTRIBUTES}
LATIN = "abcdefghijklmnopqrstuvwxyz"
CYRILLIC = "абцдефгхийклмнопярстувшжыз"
HAN = "王李张刘陈杨黄赵周吴徐孙马朱胡郭何林高罗郑梁谢宋唐许"
TRADES = [
    "Marine",
    "Dental",
    "Logistics",
    "Foods",
    "Capital",
    "Motors",
    "Labs",
    "Textiles",
    "Energy",
    "Media",
]


@dataclass(frozen=True)
class Shape:
    attributes: dict[str, object]
    columns: dict[str, str]
    source_count: int = 1

    def query(self, people: Path) -> str:
        columns = ", ".join(f"{sql} as {name}" for name, sql in self.columns.items())
        return f"select record_id, {columns} from '{people}'"


def trait(salt: object, variety: int) -> str:
    """A number that is the entity's own, but wrong on one record in twenty."""
    owner = f"if(hash(record_id || '/{salt}') % 20 = 0, record_id || '!', true_entity)"
    return f"(hash({owner} || '#{salt}') % {variety})::bigint"


def phone(salt: str) -> str:
    digits = f"(2012000000 + {trait(salt, 700)} * 10000000 + {trait(salt + '.', 7_000_000)})::text"
    spellings = [r"(\1) \2-\3", r"\1-\2-\3", r"+1 \1 \2 \3", r"1-\1-\2-\3"]
    chosen = (
        "["
        + ", ".join(f"'{each}'" for each in spellings)
        + "][1 + (hash(record_id) % 4)::int]"
    )
    return f"regexp_replace({digits}, '(...)(...)(....)', {chosen})"


def in_other_script(column: str) -> str:
    han, cyrillic = (
        f"translate(lower({column}), '{LATIN}', '{each}')" for each in (HAN, CYRILLIC)
    )
    return f"if(hash(true_entity) % 2 = 0, {cyrillic}, left({han}, 4))"


def description(word_count: int) -> str:
    """Words of six letters, a few of them common and most of them rare."""
    lot = "hash(if(hash(record_id || '/' || n) % 10 = 0, record_id || '!', true_entity) || '#' || n)"
    rank = f"floor(pow(50000, {lot} % 1000000 / 1e6))"
    word = f"translate(left(md5({rank}::text), 6), '0123456789', 'ilmnoprstu')"
    return f"array_to_string([{word} for n in range({word_count})], ' ')"


EXTRA = {
    f"{kind}_{number}": (kind, sql.format(trait(f"{kind}{number}", variety)))
    for kind, count, variety, sql in [
        ("category", 12, 12, "'c' || {}"),
        ("number", 5, 100_000, "{} / 100"),
        ("identifier", 3, 10**9, "'K' || {}"),
        ("datetime", 3, 10**8, "make_timestamp((1500000000 + {}) * 1000000)"),
    ]
    for number in range(count)
}
ONE_PERSON = {
    "account": "'A1'",
    "first_name": "'Ilse'",
    "surname": "'Varnhagen'",
    "dob": "'1971-03-09'",
}
US_PHONE = {"type": "phone", "region": "US"}

SHAPES = {
    "people": Shape(PEOPLE_ATTRIBUTES, PLAIN),
    "companies": Shape(
        {
            "name": "organization_name",
            "website": "domain",
            "address": "address",
            "city": "locality",
        },
        {
            "name": f"concat_ws(' ', surname, first_name, {TRADES}[1 + {trait('trade', 10)}],"
            " ['Ltd', 'Limited', null][1 + (hash(record_id) % 3)::int])",
            "website": "'https://www.' || regexp_replace(email, '[._]|@.*', '', 'g') || '.com'",
            "address": "address",
            "city": "city",
        },
    ),
    "long text": Shape(
        {"description": "text", "price": "number"},
        {"description": description(50), "price": f"{trait('price', 100_000)} / 100"},
    ),
    "30 attributes": Shape(
        PEOPLE_ATTRIBUTES | {name: kind for name, (kind, _) in EXTRA.items()},
        PLAIN | {name: sql for name, (_, sql) in EXTRA.items()},
    ),
    "20 sources": Shape(PEOPLE_ATTRIBUTES, PLAIN, source_count=20),
    "arrays": Shape(
        PEOPLE_ATTRIBUTES | {"phone": US_PHONE},
        PLAIN
        | {
            "email": f"[email, 'u' || {trait('mail', 10**9)} || '@work.example']",
            "phone": f"[{', '.join(map(phone, 'abc'))}][:(hash(record_id || 'n') % 4)::int]",
        },
    ),
    "non-Latin names": Shape(
        PEOPLE_ATTRIBUTES,
        PLAIN
        | {name: in_other_script(name) for name in ("first_name", "surname", "city")},
    ),
    "phones and addresses": Shape(
        {"phone": US_PHONE, "address": "address", "postcode": "postcode"},
        {"phone": phone("a"), "address": "address", "postcode": "postcode"},
    ),
    "one huge entity": Shape(
        PEOPLE_ATTRIBUTES | {"account": {"type": "identifier", "unique": True}},
        PLAIN
        | {
            name: f"if(hash(true_entity) % 10 = 0, {value}, {PLAIN.get(name, 'null')})"
            for name, value in ONE_PERSON.items()
        },
    ),
    "one huge block": Shape(
        PEOPLE_ATTRIBUTES, PLAIN | {"postcode": "'71356'", "city": "'Zahlton'"}
    ),
}


def measure(shape: Shape, people: Path) -> Cost:
    count = shape.source_count
    sources = {
        f"source_{number}": {"filter": f"hash(record_id) % {count} = {number}"}
        for number in range(count)
    }
    with scratch_project() as project:
        relation = aside(project.load, "records", shape.query(people))
        configure(
            project, relation, {"attributes": shape.attributes, "sources": sources}
        )
        return build_after_parse(project).cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, nargs="+", default=[10_000, 1_000_000])
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES)
    parser.add_argument(
        "--keep", type=Path, help="a folder to keep the generated people in"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for count in arguments.records:
            people = people_file(arguments.keep or Path(scratch), count)
            seconds = {}
            for name in dict.fromkeys(["people", *arguments.shapes]):
                cost = measure(SHAPES[name], people)
                seconds[name] = cost.seconds
                times = cost.seconds / seconds["people"]
                print(f"{count:,} of {name}: {cost}, {times:.1f} times", flush=True)


if __name__ == "__main__":
    main()
