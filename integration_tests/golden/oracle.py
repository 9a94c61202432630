"""Survivorship for one entity's records, in plain Python."""

from datetime import datetime
from statistics import fmean

from integration_tests.golden.generated import COLUMNS


def in_sequence(records):
    return sorted(
        records,
        key=lambda r: (r["position"] is None, r["position"], r["source"], r["id"]),
    )


def is_event(record):
    return record["source"] == "web"


def accepted(record, name):
    column, value = COLUMNS[name], record[name]
    given = (value or []) if column.is_array else [value]
    return [each for each in given if column.meanings.get(each) is not None]


def value_of(record, name):
    values = accepted(record, name)
    return None if not values else values if COLUMNS[name].is_array else values[0]


def cleaned(record, name):
    return [COLUMNS[name].meanings[each] for each in accepted(record, name)]


def length(record, name):
    def text(value):
        if isinstance(value, datetime):
            return f"{value:%Y-%m-%d %H:%M:%S}"
        return f"{value:g}" if isinstance(value, float) else str(value).strip(" ")

    return sum(len(text(each)) for each in accepted(record, name))


def recency(record):
    return record["updated"].timestamp() if record["updated"] else float("-inf")


def voters(records, name):
    seen, counted = [], []
    for record in records:
        values = [record[each] for each in COLUMNS]
        if accepted(record, name) and not (is_event(record) and values in seen):
            counted.append(record)
        if is_event(record):
            seen.append(values)
    return counted


def support(record, electorate, trait):
    """The records that agree, and then the events that do."""
    agreeing = [other for other in electorate if trait(other) == trait(record)]
    events = sum(map(is_event, agreeing))
    return len(agreeing) - events, events


def most_frequent(records, name):
    def meaning(record):
        return set(cleaned(record, name))

    counted = voters(records, name)
    best = max(counted, key=lambda r: support(r, counted, meaning))
    alike = [record for record in counted if meaning(record) == meaning(best)]
    return max(alike, key=lambda r: support(r, alike, lambda r: value_of(r, name)))


def field_winner(records, name, strategy):
    """The golden value and its record. Python's min and max take the first of equals."""
    filled = [record for record in records if accepted(record, name)]
    if not filled:
        return None, None
    match strategy:
        case "average":
            mean = fmean(
                x for each in voters(records, name) for x in cleaned(each, name)
            )
            return [mean] if COLUMNS[name].is_array else mean, None
        case "most_frequent":
            best = most_frequent(records, name)
        case "most_recent":
            best = max(filled, key=recency)
        case {"source_priority": sources}:
            ranks = {source: rank for rank, source in enumerate(sources)}
            best = min(filled, key=lambda r: ranks.get(r["source"], len(ranks)))
        case "longest":
            best = max(filled, key=lambda r: length(r, name))
        case "shortest":
            best = min(filled, key=lambda r: length(r, name))
        case "minimum":
            best = min(filled, key=lambda r: min(cleaned(r, name)))
        case "maximum":
            best = max(filled, key=lambda r: max(cleaned(r, name)))
        case "first":
            best = filled[0]
        case "last":
            best = filled[-1]
    return value_of(best, name), best


def row_winner(records, strategy, group=None):
    names = group or COLUMNS

    def is_modal(record, name):
        def votes(record):
            return support(
                record, voters(records, name), lambda r: set(cleaned(r, name))
            )

        return bool(accepted(record, name)) and votes(record) == max(
            map(votes, records)
        )

    merit = {
        "most_filled": lambda r: sum(bool(accepted(r, name)) for name in names),
        "most_data": lambda r: sum(length(r, name) for name in names),
        "modal_exact": lambda r: sum(is_modal(r, name) for name in names),
        "most_recent": recency,
    }[strategy]
    filled = [r for r in records if any(accepted(r, name) for name in group or ())]
    able = filled or records
    return max([r for r in able if not is_event(r)] or able, key=merit)
