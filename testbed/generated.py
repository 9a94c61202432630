"""Small seeded tables of several kinds, each with the look-alikes that its kind has."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import count, islice, product
from random import Random
from typing import Any

import pyarrow as pa
from faker import Faker

from testbed.labelled import Labelled

Row = dict[str, Any]
Kind = Callable[["Values"], Iterator[Row]]

TYPED_BY_HAND = {"given_name", "family_name", "person_name", "organization_name"}
TYPED_BY_HAND |= {"text", "address"}
TYPO_RATE, GAP_RATE = 0.15, 0.08


class Values(Random):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.fake = Faker("en_US")
        self.fake.seed_instance(seed)

    def word(self) -> str:
        syllables = (
            self.choice("bdfgklmnprstvz") + self.choice("aeiou") + self.choice("  lnrs")
            for _ in range(self.randint(2, 3))
        )
        return "".join(syllables).replace(" ", "").title()

    def street(self) -> str:
        return f"{self.randint(1, 300)} {self.word()} {self.choice(['Road', 'Lane'])}"

    def day(self, first_year: int, last_year: int) -> date:
        days = self.randrange(365 * (last_year - first_year))
        return date(first_year, 1, 1) + timedelta(days)

    def skewed(self, options: list[Any]) -> Any:
        return options[int(len(options) * self.random() ** 2)]

    def mistyped(self, text: str) -> str:
        """One slip inside a word of five or more letters, if there is one."""
        words = text.split()
        long = [n for n, word in enumerate(words) if len(word) > 4 and word.isalpha()]
        if long:
            word = words[number := self.choice(long)]
            at, letter = self.randrange(1, len(word) - 1), self.choice("qwxyj")
            slip = self.choice(["", letter, word[at] + letter])
            words[number] = word[:at] + slip + word[at + 1 :]
        return " ".join(words)


def households(values: Values) -> Iterator[Row]:
    """Some children are twins, and emails are made from names."""
    towns = [values.word() for _ in range(12)]
    while True:
        family, street = values.fake.last_name(), values.street()
        postcode, born = values.randrange(240), None
        names = {values.fake.first_name(): 0 for _ in range(values.randint(1, 4))}
        for given in names:
            if not born or values.random() > 0.04:
                born = values.day(1940, 2010)
            yield {
                "given": given,
                "family": family,
                "born": str(born),
                "email": f"{given}.{family}{values.randrange(999)}@mail.example",
                "street": street,
                "postcode": str(40_000 + 7 * postcode),
                "town": towns[postcode // 20],
            }


def namesakes(values: Values) -> Iterator[Row]:
    """Few names, so that many people have one."""
    given = [values.fake.first_name() for _ in range(40)]
    family = [values.fake.last_name() for _ in range(60)]
    while True:
        name = f"{values.skewed(given)} {values.skewed(family)}"
        yield {
            "name": name,
            "born": str(values.day(1940, 2005)),
            "email": f"{name.replace(' ', '.')}{values.randrange(9999)}@mail.example",
        }


def products(values: Values) -> Iterator[Row]:
    """A few large brands, each with its own ranges and prices, and models in variants."""
    kinds = ["Kettle", "Table Lamp", "Backpack", "Rain Jacket", "Water Bottle"]
    brands = [
        (values.word(), [values.word() for _ in range(3)], values.sample(kinds, 2))
        for _ in range(8)
    ]
    while True:
        brand, ranges, own_kinds = values.skewed(brands)
        kind = values.choice(own_kinds)
        model = f"{values.choice(ranges)} {values.word()} {kind}"
        price = 5 * values.randint(1, 12) + 40 * kinds.index(kind) - 0.01
        colours = values.sample(["Red", "Black", "Light Blue", "Olive", "White"], 2)
        variants = product(colours, values.sample(["S", "M", "XL", "XXL"], 2))
        for variant in variants if values.random() < 0.3 else [()]:
            title = " ".join([model, *variant])
            yield {"title": title, "brand": brand, "kind": kind, "price": price}


def firms(values: Values) -> Iterator[Row]:
    """Some are sister firms, some share a building, and some are one chain's shops."""
    trades = ["Logistics", "Dental", "Consulting", "Bakery", "Motors", "Insurance"]
    chains = [f"{values.word()} Coffee" for _ in range(3)]
    buildings = [values.street() for _ in range(20)]
    while True:
        brand, is_chain = values.word(), values.random() < 0.1
        street = values.choice(buildings) if values.random() < 0.1 else values.street()
        for trade in values.sample(trades, values.choice([1, 1, 1, 2])):
            yield {
                "name": values.choice(chains) if is_chain else f"{brand} {trade} Ltd",
                "street": values.street() if is_chain else street,
                "phone": f"+1 415 {values.randint(2_000_000, 9_999_999)}",
            }


def films(values: Values) -> Iterator[Row]:
    """A director makes several, in one genre and decade. Some are sequels."""
    words = values.fake.get_words_list()
    while True:
        director, start = values.fake.name(), values.randint(1950, 2015)
        genre = values.choice(["drama", "comedy", "horror", "western"])
        for _ in range(values.randint(1, 6)):
            title = " ".join(values.sample(words, values.randint(2, 4)))
            for sequel in ("", " 2")[: 1 + (values.random() < 0.1)]:
                year = str(start + values.randrange(10))
                yield {
                    "title": title + sequel,
                    "director": director,
                    "year": year,
                    "genre": genre,
                }


def garments(values: Values) -> Iterator[Row]:
    """The variants of one title differ only in the columns beside it."""
    brands = [values.word() for _ in range(12)]
    while True:
        title = f"{values.word()} {values.choice(['Shirt', 'Jacket', 'Dress'])}"
        brand, price = values.skewed(brands), 5 * values.randint(4, 40) - 0.01
        colours = values.sample(["red", "blue", "black", "olive"], values.randint(1, 2))
        sizes = values.sample(["XS", "S", "M", "L", "XL"], values.randint(1, 5))
        for colour, size in product(colours, sizes):
            row = {"title": title, "brand": brand, "price": price}
            yield row | {"colour": colour, "size": size}


def invoices(values: Values) -> Iterator[Row]:
    """A few vendors send them all, and half are for a vendor's usual amount."""
    vendors = [(values.fake.company(), values.randint(50, 900)) for _ in range(60)]
    for number in count(20_000):
        vendor, usual = values.skewed(vendors)
        yield {
            "vendor": vendor,
            "invoice": f"INV-{number}",
            "amount": values.choice([usual, round(values.uniform(10, 5000), 2)]),
            "sent": str(values.day(2022, 2024)),
        }


def departments(values: Values) -> Iterator[Row]:
    """Those of one hospital have its name and its address."""
    names = ["Cardiology", "Oncology", "Radiology", "Pharmacy", "Emergency", "Urology"]
    while True:
        hospital, street = f"{values.word()} {values.word()} Hospital", values.street()
        for name in values.sample(names, values.randint(1, 6)):
            yield {"hospital": hospital, "street": street, "department": name}


def subscriptions(values: Values) -> Iterator[Row]:
    """One payee gets one amount each month."""
    while True:
        payee, amount = f"{values.word()} {values.word()}", values.randint(500, 90_000)
        start = values.day(2022, 2024)
        for month in range(values.randint(1, 12)):
            paid = str(start + timedelta(30 * month))
            yield {"payee": payee, "amount": amount / 100, "paid": paid}


def remakes(values: Values) -> Iterator[Row]:
    while True:
        title, year = f"{values.word()} {values.word()}", values.randint(1940, 2000)
        for later in (0, values.randint(5, 25))[: 1 + (values.random() < 0.2)]:
            yield {"title": title, "year": year + later}


def fixtures(values: Values) -> Iterator[Row]:
    """Any two of a few teams meet, many times."""
    teams = [f"{values.word()} {values.word()}" for _ in range(20)]
    while True:
        home, away = values.sample(teams, 2)
        yield {"home": home, "away": away, "played": str(values.day(2000, 2024))}


KINDS: dict[Kind, dict[str, str]] = {
    households: {
        **{"given": "given_name", "family": "family_name", "born": "birth_date"},
        **{"email": "email", "street": "address", "postcode": "postcode"},
        "town": "locality",
    },
    namesakes: {"name": "person_name", "born": "birth_date", "email": "email"},
    products: {
        **{"title": "text", "brand": "organization_name"},
        **{"kind": "category", "price": "number"},
    },
    firms: {"name": "organization_name", "street": "address", "phone": "phone"},
    films: {
        **{"title": "text", "director": "person_name"},
        **{"year": "category", "genre": "category"},
    },
}
NAMESAKE_KINDS: dict[Kind, dict[str, str]] = {
    garments: {
        **{"title": "text", "brand": "organization_name", "price": "number"},
        **{"colour": "category", "size": "category"},
    },
    invoices: {
        **{"vendor": "organization_name", "invoice": "identifier"},
        **{"amount": "number", "sent": "datetime"},
    },
    departments: {
        **{"hospital": "organization_name", "street": "address"},
        "department": "text",
    },
    subscriptions: {
        **{"payee": "organization_name", "amount": "number"},
        "paid": "datetime",
    },
    remakes: {"title": "text", "year": "number"},
    fixtures: {"home": "text", "away": "text", "played": "datetime"},
}
"""Most records of one name are different entities here, which takes a larger table to show."""


def generate(
    kind: Kind,
    size: int,
    duplicate_share: float,
    seed: int = 0,
    largest_share: float = 0,
) -> Labelled:
    """Of the records, `duplicate_share` repeat another, and `largest_share` the first."""
    values, attributes = Values(seed), (KINDS | NAMESAKE_KINDS)[kind]
    largest, others = round(size * largest_share), round(size * duplicate_share)
    entities = list(islice(kind(values), size - largest - others))
    repeated = [0] * largest + values.choices(range(len(entities)), k=others)
    rows = [row | {"true_entity": number} for number, row in enumerate(entities)]
    rows += [_seen_again(values, attributes, rows[number]) for number in repeated]
    return as_labelled(kind.__name__, rows, attributes)


def as_labelled(name: str, rows: list[Row], attributes: dict[str, Any]) -> Labelled:
    keyed = [
        {"source": "main"} | row | {"record_id": f"{number:06}"}
        for number, row in enumerate(rows)
    ]
    return Labelled(name, pa.Table.from_pylist(keyed), attributes)


def _seen_again(values: Values, attributes: dict[str, str], row: Row) -> Row:
    """The first attribute is never left out."""
    again = dict(row)
    for number, (name, type) in enumerate(attributes.items()):
        if type in TYPED_BY_HAND and values.random() < TYPO_RATE:
            again[name] = values.mistyped(again[name])
        if number and values.random() < GAP_RATE:
            again[name] = None
    return again
