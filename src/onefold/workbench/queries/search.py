"""Finding records by any of their values."""

import re
from dataclasses import dataclass

from anyascii import anyascii

from onefold.inspection.reading.records import cleaned_as
from onefold.inspection.warehouse import Warehouse
from onefold.primitives.sql import quoted
from onefold.settings import Attribute, Settings

MOST_WORDS = 8
# The scan stops here, so that a common word costs less than a rare one.
MOST_RANKED = 20_000
PHONE_NUMBER = re.compile(r"\W*(\d\W*){7,}")
# So that a number is found with or without its country's or trunk's prefix.
PHONE_DIGITS = 9
# The types of which one value has spellings that no word search can see through.
CLEANED_TYPES = ("birth_date", "datetime", "domain", "phone", "postcode", "tax_id")
# Latin letters, such as ø and ß, that are no plain letter with an accent.
OWN_LETTERS = {letter: anyascii(letter) for letter in "ßæðøþđħıĳĸŀłŋœŧſə"}
APOSTROPHES = "'`‘’ʻʼ´′"


@dataclass(frozen=True)
class Hit:
    entity_id: str
    record_id: str
    source_name: str
    record_key: str


def search_records(
    warehouse: Warehouse,
    settings: Settings,
    query: str,
    most: int,
    entity_type: str | None = None,
    entity_id: str | None = None,
) -> list[Hit]:
    """Records that have every word, or the value that the whole query is cleaned to."""
    parts = (part.strip('."“”()') for part in re.split(r"[\s,;:]+", query))
    words = [part for part in parts if part.strip(APOSTROPHES)][:MOST_WORDS]
    if not words:
        return []
    built = warehouse.table("from $onefold__observations limit 0").column_names
    attributes = [
        attribute
        for each in settings.entity_types.values()
        for attribute in each.attributes.values()
        if attribute.name in built
    ]
    types = {quoted(each.name): each.type for each in attributes}
    parameters: dict[str, object] = {
        f"word{number}": word for number, word in enumerate(words)
    }
    conditions = [
        " and ".join(f"contains(_text, {_folded('$' + name)})" for name in parameters)
    ]
    phones = [column for column, kind in types.items() if kind == "phone"]
    if phones and PHONE_NUMBER.fullmatch(query):
        parameters["digits"] = re.sub(r"\D", "", query)[-PHONE_DIGITS:]
        conditions += [
            f"contains(regexp_replace({column}::text, '[^0-9]', '', 'g'), $digits)"
            for column in phones
        ]
    if equal := _ids_with_value(warehouse, attributes, query):
        parameters["equal"] = equal
        conditions.append("record_id in (select unnest($equal))")
    text = f"concat_ws(' ', {', '.join(['source_name', 'record_key', *types])})"
    rows = warehouse.rows(
        f"""
        with texts as not materialized (select *, {text} as _all from $onefold__observations),
        matching as not materialized (
            select record_id, record_key, _text
            from (select *, {_folded("_all")} as _text from texts)
            where
                ({" or ".join(conditions)})
                and ($type is null or entity_type = $type)
                and ($id is null or record_id in (
                    select record_id from $onefold__crosswalk where entity_id = $id
                ))
        ),
        best as (
            select
                record_id,
                record_key = $last as is_key,
                contains(_text || ' ', ' ' || {_folded("$phrase")} || ' ') as is_phrase
            from ((from matching limit {MOST_RANKED}) union (from matching where record_key = $last))
            order by is_key desc, is_phrase desc, record_id
            limit $most
        )
        select entity_id, source_name, record_key, record_id
        from best inner join $onefold__crosswalk using (record_id)
        where entity_id is not null
        order by is_key desc, is_phrase desc, source_name, record_key
        """,
        **parameters,
        last=words[-1],
        phrase=" ".join(words),
        type=entity_type,
        id=entity_id,
        most=most,
    )
    return [Hit(**row) for row in rows]


def find_entities_by_id(warehouse: Warehouse, query: str, most: int) -> list[str]:
    """By the whole id, or the start that the pages show of it."""
    if not re.fullmatch(r"[0-9a-fA-F]{8,32}", query):
        return []
    rows = warehouse.rows(
        """
        select entity_id from $onefold__entities
        where starts_with(entity_id, $start) order by entity_id limit $most
        """,
        start=query.lower(),
        most=most,
    )
    return [row["entity_id"] for row in rows]


def largest_entities(
    warehouse: Warehouse, entity_type: str | None, most: int
) -> list[str]:
    rows = warehouse.rows(
        """
        select entity_id from $onefold__entities
        where state != 'retired' and ($type is null or entity_type = $type)
        order by record_count desc, entity_id limit $most
        """,
        type=entity_type,
        most=most,
    )
    return [row["entity_id"] for row in rows]


def _ids_with_value(
    warehouse: Warehouse, attributes: list[Attribute], query: str
) -> list[str]:
    values = {
        (attribute.name, cleaned)
        for attribute in attributes
        if attribute.type in CLEANED_TYPES and (cleaned := cleaned_as(attribute, query))
    }
    return [
        row["record_id"]
        for name, cleaned in values
        for row in warehouse.rows(
            f"""
            select record_id from $int_onefold__cleaned_records
            where list_contains({quoted(f"cleaned__{name}")}, $cleaned)
            limit {MOST_RANKED}
            """,
            cleaned=cleaned,
        )
    ]


def _folded(text: str) -> str:
    """SQL for a text as the matchers compare it: no case, accents or apostrophes."""
    plain = f"strip_accents(lower({text}))"
    for written, meant in (
        OWN_LETTERS | dict.fromkeys(APOSTROPHES[1:], "") | dict.fromkeys("‐‑–—", "-")
    ).items():
        plain = f"replace({plain}, '{written}', '{meant}')"
    is_ascii = f"strlen({text}) = length({text})"
    return f"replace(if({is_ascii}, lower({text}), {plain}), chr(39), '')"
