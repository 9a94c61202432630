"""Generate seeded, labelled customer records of people who live in households."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, timedelta
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
import pyarrow as pa
from nicknames import NickNamer
from numpy.random import Generator
from numpy.typing import NDArray

PEOPLE_ATTRIBUTES = {
    "first_name": "given_name",
    "surname": "family_name",
    "dob": "birth_date",
    "email": "email",
    "address": "address",
    "city": "locality",
    "postcode": "postcode",
}

Array = NDArray[Any]
Columns = dict[str, Array]

_LOCALES = ("en", "en_IE", "en_NZ", "en_IN", "es_ES", "de_DE", "it_IT", "sv_SE")
_HOUSEHOLD_SIZE_SHARES = (0.52, 0.33, 0.09, 0.04, 0.02)
_STREET_TYPES = {"Street": "St", "Avenue": "Ave", "Road": "Rd", "Drive": "Dr"}
_ABBREVIATIONS = _STREET_TYPES | {"Apartment": "Apt"}
_TOWN_ENDINGS = ("", "ville", "ton", "field", " Park", " Springs")
_KEYBOARD_ROWS = ("1234567890", "qwertyuiop", "asdfghjkl", "zxcvbnm")
_TYPO_RATES = {"first_name": 0.04, "surname": 0.05, "email": 0.02}
_TYPO_RATES |= {"address": 0.06, "city": 0.03, "postcode": 0.02}
_GAP_RATES = {"first_name": 0.01, "surname": 0.01, "dob": 0.15, "email": 0.2}
_GAP_RATES |= {"address": 0.08, "city": 0.04, "postcode": 0.06}
_NAME_HALVES = re.compile("([A-Z][a-z]*?[aeiou]+)([a-z]{2,})")


def generate_people(record_count: int, seed: int) -> pa.Table:
    """Return shuffled records, about two a person, labelled by `true_entity`."""
    rng = np.random.default_rng(seed)
    records_per_person = 1 + rng.negative_binomial(0.8, 0.8 / 1.8, record_count)
    owners = np.repeat(np.arange(record_count), records_per_person)[:record_count]
    owners = rng.permutation(owners)
    records = _observe(rng, _population(rng, owners.max(initial=0) + 1), owners)
    _add_variants(rng, records)
    _add_mistakes(rng, records)
    records = {"record_id": _text(np.arange(record_count)), **records}
    records["true_entity"] = _text(owners)
    return pa.table({name: pa.array(records[name], pa.string()) for name in records})


def _text(values: Array | Sequence[str]) -> Array:
    return np.asarray(values).astype(str).astype(object)


def _chance(rng: Generator, rate: float, like: Array) -> Array:
    return rng.random(len(like)) < rate


def _zipf(count: int, first_rank: int) -> Array:
    weights = 1 / np.arange(first_rank, first_rank + count)
    return np.asarray(weights / weights.sum())


def _draw_zipf(rng: Generator, values: Array, first_rank: int, count: int) -> Array:
    return rng.choice(values, count, p=_zipf(len(values), first_rank))


def _faker_names(locale: str, kind: str) -> Any:
    return getattr(import_module(f"faker.providers.person.{locale}").Provider, kind)


def _real_names(kind: str) -> list[str]:
    return sorted({name for locale in _LOCALES for name in _faker_names(locale, kind)})


def _invent_names(rng: Generator, kind: str, count: int) -> list[str]:
    """Splice real names after their first vowels, so the results are sayable."""
    matches = map(_NAME_HALVES.fullmatch, _real_names(kind))
    starts, ends = zip(*(match.groups() for match in matches if match), strict=True)
    spliced = rng.choice(_text(starts), count) + rng.choice(_text(ends), count)
    return list(dict.fromkeys(spliced))


def _draw_names(
    rng: Generator, kind: str, count: int, *, common_share: float, invented: int
) -> Array:
    """Draw from the US frequencies of common names, continued by a Zipf tail."""
    common: Mapping[str, float] = _faker_names("en_US", kind)
    others = [*rng.permutation(_real_names(kind)), *_invent_names(rng, kind, invented)]
    rare = [name for name in dict.fromkeys(others) if name not in common]
    head = np.array(list(common.values())) * common_share
    weights = np.append(head, _zipf(len(rare), len(common)) * (1 - common_share))
    return rng.choice(_text([*common, *rare]), count, p=weights / weights.sum())


def _population(rng: Generator, count: int) -> Columns:
    """Return each person's attributes, and the `later_` values they change to."""
    family = _families(rng, count)
    people = _names(rng, family) | _homes(rng, family["head"])
    people["dob"] = _birth_dates(rng, family)
    return people | _emails(rng, people, family["head"])


def _families(rng: Generator, count: int) -> Columns:
    sizes = 1 + rng.choice(len(_HOUSEHOLD_SIZE_SHARES), count, p=_HOUSEHOLD_SIZE_SHARES)
    head = np.repeat(sizes.cumsum() - sizes, sizes)[:count]
    position = np.arange(count) - head
    is_partner = (position == 1) & _chance(rng, 0.85, head)
    is_child = (position > 0) & ~is_partner
    is_male = _chance(rng, 0.5, head)
    is_male = np.where(is_partner & _chance(rng, 0.95, head), ~is_male[head], is_male)
    return {"head": head, "partner": is_partner, "child": is_child, "male": is_male}


def _names(rng: Generator, family: Columns) -> Columns:
    head, is_male, is_child = family["head"], family["male"], family["child"]
    given = partial(_draw_names, rng, count=len(head), invented=10_000)
    male = given("first_names_male", common_share=0.8)
    first = np.where(is_male, male, given("first_names_female", common_share=0.7))
    is_junior = is_child & is_male & is_male[head] & _chance(rng, 0.05, head)
    own, maiden = _draw_names(
        rng, "last_names", 2 * len(head), common_share=0.41, invented=200_000
    ).reshape(2, -1)
    shares_surname = rng.random(len(head)) < np.where(is_child, 0.9, 0.7)
    surname = np.where(shares_surname, own[head], own)
    marries = ~is_male & _chance(rng, 0.06, head)
    return {
        "first_name": np.where(is_junior, first[head], first),
        "surname": np.where(marries, maiden, surname),
        "later_surname": surname,
    }


def _birth_dates(rng: Generator, family: Columns) -> Array:
    head, is_child = family["head"], family["child"]
    is_parent = np.isin(head, head[is_child])
    age = rng.triangular(np.where(is_parent, 42, 20), 45, 90)[head]
    age += family["partner"] * rng.normal(0, 4, len(head))
    age -= is_child * rng.uniform(20, np.clip(age - 16, 21, 40))
    is_twin = is_child & np.roll(is_child, 1) & _chance(rng, 0.03, head)
    days = 365.25 * np.where(is_twin, np.roll(age, 1), age).clip(min=16)
    return _text(np.datetime64("2025-01-01") - days.astype("timedelta64[D]"))


def _street_addresses(rng: Generator, count: int) -> Array:
    streets = _text(_invent_names(rng, "last_names", 40_000))
    numbers = _text(1 + rng.lognormal(5.5, 1.5, count).astype(int))
    types = _draw_zipf(rng, _text(list(_STREET_TYPES)), 2, count)
    units = " Apartment " + _text(rng.geometric(0.08, count))
    addresses = numbers + " " + _draw_zipf(rng, streets, 8, count) + " " + types
    return np.asarray(addresses + np.where(_chance(rng, 0.2, units), units, ""))


def _homes(rng: Generator, head: Array) -> Columns:
    """House each family. Some move together, and some members leave alone."""
    count = len(head)
    stems = _text(_invent_names(rng, "last_names", 5_000))
    cities = stems + rng.choice(_text(_TOWN_ENDINGS), len(stems))
    # A large city owns a long run of consecutive postcodes.
    city_of_postcode = np.sort(_draw_zipf(rng, np.arange(len(cities)), 3, 20_000))
    postcodes = _text(10_000 + 4 * np.arange(len(city_of_postcode)))
    area = rng.integers(len(postcodes), size=2 * count)
    nearby = (area[head] + rng.integers(-10, 11, count)) % len(postcodes)
    area[count:] = np.where(_chance(rng, 0.6, head), nearby, area[count:])
    homes = {
        "address": _street_addresses(rng, 2 * count),
        "city": cities[city_of_postcode[area]],
        "postcode": postcodes[area],
    }
    later = np.where(_chance(rng, 0.22, head)[head], count + head, head)
    later = np.where(_chance(rng, 0.08, head), count + np.arange(count), later)
    return {name: values[head] for name, values in homes.items()} | {
        f"later_{name}": values[later] for name, values in homes.items()
    }


def _mailbox(first_name: str, surname: str, dob: str, style: int) -> str:
    first, last = (re.sub("[^a-z]", "", n.lower()) for n in (first_name, surname))
    styles = ("{0}.{1}", "{0:.1}{1}", "{0}{1}{2}", "{0}{1:.1}{2}", "{1}_{0}", "{3}")
    handle = (last[:4] + first[-3:])[::-1]
    return styles[style].format(first, last, dob[2:4], handle)


def _unclaimed(mailboxes: Iterable[str], domains: Array) -> Array:
    """Number a mailbox that is already taken, as a provider does."""
    claims: dict[str, int] = {}
    emails = []
    for mailbox, domain in zip(mailboxes, domains, strict=True):
        wanted = f"{mailbox}@{domain}"
        claims[wanted] = claim = claims.get(wanted, 0) + 1
        emails.append(wanted if claim == 1 else f"{mailbox}.{claim}@{domain}")
    return np.array(emails, dtype=object)


def _emails(rng: Generator, people: Columns, head: Array) -> Columns:
    first_names, dobs = np.tile(people["first_name"], 2), np.tile(people["dob"], 2)
    surnames = np.append(people["surname"], people["later_surname"])
    styles = _draw_zipf(rng, np.arange(6), 3, len(dobs))
    providers = [f"{n.lower()}.example" for n in _invent_names(rng, "last_names", 500)]
    domains = _text(providers)[(rng.zipf(1.6, len(dobs)) - 1) % len(providers)]
    mailboxes = map(_mailbox, first_names, surnames, dobs, styles)
    own, replacement = _unclaimed(mailboxes, domains).reshape(2, -1)
    email = np.where(_chance(rng, 0.1, head), own[head], own)
    later = np.where(_chance(rng, 0.35, head), replacement, email)
    return {"email": email, "later_email": later}


def _observe(rng: Generator, people: Columns, owners: Array) -> Columns:
    """Record each owner at a random time, before or after each change in life."""
    recorded_at = rng.random(len(owners))
    records = {name: people[name][owners] for name in PEOPLE_ATTRIBUTES}
    for changing_together in (["surname"], ["email"], ["address", "city", "postcode"]):
        is_later = recorded_at > rng.random(len(people["dob"]))[owners]
        for name in changing_together:
            records[name][is_later] = people[f"later_{name}"][owners[is_later]]
    return records


def _alter(
    rng: Generator, values: Array, rate: float, change: Callable[[str], str]
) -> None:
    chosen = _chance(rng, rate, values)
    values[chosen] = [change(value) for value in values[chosen]]


def _nickname_picker(rng: Generator) -> Callable[[str], str]:
    # The library also lists archaic nicknames, which no customer would type.
    in_use = {*_real_names("first_names_male"), *_real_names("first_names_female")}
    choices = {
        name.title(): sorted(in_use.intersection(map(str.title, nicknames)))
        for name, nicknames in NickNamer().nickname_lookup.items()
    }
    return lambda name: str(rng.choice(choices.get(name) or [name]))


def _abbreviate(address: str) -> str:
    return " ".join(_ABBREVIATIONS.get(word, word) for word in address.split())


def _add_variants(rng: Generator, records: Columns) -> None:
    _alter(rng, records["first_name"], 0.15, _nickname_picker(rng))
    _alter(rng, records["first_name"], 0.03, lambda name: name[0])
    _alter(rng, records["address"], 0.45, _abbreviate)


def _neighbouring_key(rng: Generator, key: str) -> str:
    for row in _KEYBOARD_ROWS:
        if (column := row.find(key.lower())) >= 0:
            beside = row[max(column - 1, 0) : column] + row[column + 1 : column + 2]
            return beside[rng.integers(len(beside))]
    return key


def _mistype(rng: Generator, value: str) -> str:
    if len(value) < 3:
        return value
    at = int(rng.integers(len(value) - 1))
    left, right = value[at], value[at + 1]
    slips = (
        _neighbouring_key(rng, left) + right,
        left + _neighbouring_key(rng, right),
        right + left,
        left,
        left + right + right,
    )
    return value[:at] + slips[rng.integers(len(slips))] + value[at + 2 :]


def _transpose_date(dob: str) -> str:
    year, month, day = dob.split("-")
    return f"{year}-{day}-{month}" if int(day) <= 12 else dob


def _misdate(rng: Generator, dob: str) -> str:
    born, step = date.fromisoformat(dob), int(rng.choice([-10, -1, 1, 10]))
    if rng.random() < 0.5 or (born.month, born.day) == (2, 29):
        return str(born + timedelta(days=step))
    return str(born.replace(year=born.year + step))


def _add_mistakes(rng: Generator, records: Columns) -> None:
    for name, rate in _TYPO_RATES.items():
        _alter(rng, records[name], rate, partial(_mistype, rng))
    _alter(rng, records["dob"], 0.04, _transpose_date)
    _alter(rng, records["dob"], 0.02, partial(_misdate, rng))
    first, last = records["first_name"], records["surname"]
    swapped = _chance(rng, 0.015, first)
    first[swapped], last[swapped] = last[swapped], first[swapped]
    for name, rate in _GAP_RATES.items():
        records[name][_chance(rng, rate, first)] = None
