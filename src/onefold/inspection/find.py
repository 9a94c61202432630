"""The entities that fit one record, as a look-up source would find them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from onefold.engines import Table
from onefold.errors import OnefoldError
from onefold.inspection.phrases import aligned, shortened
from onefold.inspection.reading.links import Term, terms_of
from onefold.inspection.reading.records import Record, read_records
from onefold.inspection.scoring import inputs_of
from onefold.inspection.warehouse import Warehouse
from onefold.records.tables import CLEANED
from onefold.settings import EntityType, Settings, Source
from onefold.stages.inputs import TypeInputs
from onefold.stages.lookups import Lookup, decision_of

SOURCE = Source("onefold find", duplicate_free=False, events=False)
# So many records that are roughly alike are compared in full.
MOST_COMPARED = 300
LONGEST_VALUE = 40

Values = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Fit:
    """An entity, with its record that fits best."""

    entity_id: str
    decision: str
    matcher: str
    score: float
    weight_bits: float | None
    record: Record
    evidence: tuple[Term, ...]


def entity_type_with(
    settings: Settings, values: Values, name: str | None
) -> EntityType:
    types = [
        each for each in settings.entity_types.values() if name in (None, each.name)
    ]
    fitting = [each for each in types if values.keys() <= each.attributes.keys()]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        names = ", ".join(each.name for each in fitting)
        raise OnefoldError(
            f"These attributes fit {names}. Choose one with --entity-type."
        )
    known = "; ".join(
        f"{each.name} has {', '.join(each.attributes)}"
        for each in types or settings.entity_types.values()
    )
    subject = f"entity type '{name}'" if name else "entity type"
    raise OnefoldError(
        f"No {subject} has {', '.join(values)}. In this project, {known or 'there is none'}."
    )


def find_entities(
    warehouse: Warehouse, entity_type: EntityType, values: Values, most: int = 5
) -> list[Fit]:
    """Best first. Those that do not match are left out, unless their evidence adds up for them."""
    if (group_key := entity_type.group_key) and group_key not in values:
        raise OnefoldError(
            f"Give {group_key} too, since no record matches outside its own."
        )
    inputs = inputs_of(warehouse, replace(entity_type, lookups={SOURCE.name: SOURCE}))
    row = {
        "entity_type": entity_type.name,
        "source_name": SOURCE.name,
        "record_key": "",
        "record_id": "0" * 32,
    }
    lists = pa.schema(
        dict.fromkeys(["reported_by", *entity_type.attributes], pa.list_(pa.string()))
    )
    schema = pa.unify_schemas([pa.schema(dict.fromkeys(row, pa.string())), lists])
    lookup = Lookup(
        inputs,
        inputs.engine.from_arrow(pa.Table.from_pylist([row | dict(values)], schema)),
    )
    (asked,) = lookup.asked.to_arrow().to_pylist()
    for each in asked["rejections"]:
        raise OnefoldError(
            f"'{each['value']}' counts as no value of {each['attribute']} ({each['reason']}). "
            "Correct it, or leave it out."
        )

    fits = lookup.fits(
        _roughly_alike(inputs, {name: asked[CLEANED + name] for name in values})
    )
    rows = (
        fits.query(
            f"""
        select *, {decision_of("this")} as verdict from this
        where verdict != 'NO_MATCH'
            or list_sum([term.bits for term in evidence if term.attribute is not null]) > 0
        order by place limit {most}
        """
        )
        .to_arrow()
        .to_pylist()
    )
    records = read_records(warehouse, entity_type, [each["right_id"] for each in rows])
    return [
        Fit(
            each["entity_id"],
            each["verdict"],
            each["matcher"],
            each["score"],
            each["weight_bits"],
            records[each["right_id"]],
            terms_of(entity_type, each),
        )
        for each in rows
    ]


def lines_of(fits: Sequence[Fit]) -> Iterator[str]:
    if not any(each.decision == "MATCH" for each in fits):
        yield "No entity matches." + " These come nearest:" * bool(fits)
    for fit in fits:
        yield f"{fit.entity_id}  {fit.decision}, score {fit.score:.4g}, by {fit.record.label}"
        yield from aligned(
            [
                term.attribute,
                shortened(
                    "; ".join(v.text for v in fit.record.values[term.attribute]),
                    LONGEST_VALUE,
                ),
                "" if term.level == "missing" else str(term.level),
                f"{term.bits:+5.1f} bits" if term.bits else "",
            ]
            for term in fit.evidence
            if term.attribute
        )


def _roughly_alike(inputs: TypeInputs, cleaned: Values) -> Table:
    """One scan, which needs no blocking keys and so finds a record from any few values."""
    engine, records = inputs.engine, inputs.table("records")

    def likeness(name: str, text: str) -> str:
        words = (
            f"contains(value, {engine.literal(word)})::int" for word in text.split()
        )
        share = f"0.95 * ({' + '.join(words) or 0}) / {max(len(text.split()), 1)}"
        one = f"greatest(jaro_winkler_similarity(value, {engine.literal(text)}, 0.75), {share})"
        return f"coalesce(list_max([{one} for value in {engine.quoted(CLEANED + name)}]), 0) ^ 4"

    if group_key := inputs.entity_type.group_key:
        texts = ", ".join(map(engine.literal, cleaned[group_key]))
        records = records.where(
            f"list_has_all({engine.quoted(CLEANED + group_key)}, [{texts}])"
        )
    total = " + ".join(
        likeness(name, text) for name, texts in cleaned.items() for text in texts
    )
    query = f"select record_id from this order by {total or 0} desc, record_id limit {MOST_COMPARED}"
    return records.query(query).cached()
