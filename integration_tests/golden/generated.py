"""Records whose entities and cleaned values are known without running Onefold."""

import random
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any

import pyarrow as pa

REJECTED = None


def at(day, hour=0):
    return datetime(2024, 3, day, hour, tzinfo=UTC)


def as_they_are(*values):
    return {value: value for value in values}


@dataclass(frozen=True)
class Column:
    """`meanings` leads from each value that a source may hold to its cleaned form."""

    setting: dict[str, Any]
    type: pa.DataType
    meanings: dict[Any, Any]

    @property
    def is_array(self):
        return pa.types.is_list(self.type)

    def draw(self, rng):
        values = [*self.meanings, None]
        if self.is_array and rng.random() < 0.9:
            return rng.choices(values, k=rng.randrange(4))
        return None if self.is_array else rng.choice(values)


# "order" is a keyword, and "element" a name in our own SQL.
COLUMNS = {
    "Home town": Column(
        {"type": "locality", "exclude": ["Atlantis"]},
        pa.string(),
        dict.fromkeys(["Oslo", "OSLO", "  oslo    "], "oslo")
        | dict.fromkeys(["Bergen", "bergen"], "bergen")
        | {"Ås": "ås", "Tromsø": "tromsø"}
        | dict.fromkeys(["", "\t", "not available", "ATLANTIS"], REJECTED),
    ),
    "born": Column(
        {"type": "birth_date"},
        pa.string(),
        dict.fromkeys(["1980-05-17", "17 May 1980"], date(1980, 5, 17))
        | {"29/04/1975": date(1975, 4, 29), "1 Jan 1991": date(1991, 1, 1)}
        | dict.fromkeys(["1900-01-01", "03/04/1981"], REJECTED),
    ),
    "joined": Column(
        {"type": "datetime"},
        pa.date32(),
        as_they_are(date(2020, 1, 5), date(2021, 7, 1)) | {date(1970, 1, 1): REJECTED},
    ),
    "order": Column(
        {"type": "identifier"}, pa.int64(), as_they_are(9, 10, 2**53, 2**53 + 1)
        | {0: REJECTED}
    ),
    "amount": Column({"type": "number"}, pa.int32(), as_they_are(-3, 0, 9, 10, 250)),
    "price": Column(
        {"type": "number"},
        pa.string(),
        dict.fromkeys(["$1,200.50", "1200.5"], Decimal("1200.5"))
        | {"90": 90, "-4": -4, "ask": REJECTED},
    ),
    "element": Column(
        {"type": "category"},
        pa.list_(pa.string()),
        {"vip": "vip", "VIP": "vip", "Lapsed": "lapsed", "n/a": REJECTED, "": REJECTED},
    ),
    "sizes": Column(
        {"type": "number", "exclude": [99]},
        pa.list_(pa.float64()),
        as_they_are(0.5, 8.0, 11.25) | {99.0: REJECTED},
    ),
    "visits": Column(
        {"type": "datetime"},
        pa.list_(pa.timestamp("us", "UTC")),
        as_they_are(at(1), at(2, 23)) | {datetime(1970, 1, 1, tzinfo=UTC): REJECTED},
    ),
}  # fmt: skip
SCHEMA = pa.schema(
    {
        "source": pa.string(),
        "id": pa.string(),
        "owner": pa.string(),
        "updated": pa.timestamp("us", "UTC"),
        "position": pa.int64(),
        **{name: column.type for name, column in COLUMNS.items()},
    }
)


def generate_records(entity_count, seed):
    """Rows of "crm", "shop" and the events of "web". An `owner` is an entity."""
    rng = random.Random(seed)
    records = []
    for entity in range(entity_count):
        for _ in range(rng.choice([1, 2, 2, 3, 4, 6, 9])):
            source = rng.choice(["crm", "shop", "web"])
            values = {name: column.draw(rng) for name, column in COLUMNS.items()}
            for _ in range(rng.choice([1, 1, 5]) if source == "web" else 1):
                records.append(
                    values
                    | {
                        "source": source,
                        "id": str(len(records)),
                        "owner": f"owner-{entity}",
                        "updated": rng.choice([None, at(1), at(1, 5), at(9)]),
                        "position": rng.choice([None, 2, 9, 10]),
                    }
                )
    rng.shuffle(records)
    return records
