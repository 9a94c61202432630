"""The pairs of records from which an audit draws, in blocks of equal doubt.

A block is all pairs inside an entity, all pairs between two entities, or all pairs between
a record and another entity. Its `doubt` is a guess at the share of them that were decided
wrongly. A poor guess makes the estimates less precise, and does not bias them.
"""

import pyarrow as pa

from onefold.inspection.warehouse import Warehouse
from onefold.primitives.sql import quoted
from onefold.settings import EntityType

# However sure the matchers are, their pairs keep a chance of being drawn.
LEAST_MERGED_DOUBT, LEAST_SCORED_DOUBT = 0.01, 0.001
MOST_DOUBT = 0.5
# The search for matches that no matcher scored starts from this many records.
ANCHORS = 4000
NEIGHBOURS = 5
# A word that more records have says little, and would make that search quadratic.
MOST_RECORDS_A_WORD = 500

BLOCKS = """
    with sized as (
        select record_id, source_name, entity_id, count(*) over (partition by entity_id) as size
        from $onefold__crosswalk
        where entity_type = $type and entity_id is not null and source_name not in $events
    ),

    scored as (
        select
            least(lefts.entity_id, rights.entity_id) as left_entity_id,
            greatest(lefts.entity_id, rights.entity_id) as right_entity_id,
            any_value(lefts.size * rights.size) as pair_count,
            avg(score) as score
        from $onefold__scores
        inner join sized as lefts on left_id = lefts.record_id
        inner join sized as rights on right_id = rights.record_id
        group by all
    ),

    merged as (
        select
            entity_id as left_entity_id,
            entity_id as right_entity_id,
            size * (size - 1) / 2 as pair_count,
            1 - coalesce(score, 1) as doubt
        from (select distinct entity_id, size from sized where size > 1)
        left join scored on entity_id = left_entity_id and entity_id = right_entity_id
    ),

    left_apart as (
        select * rename (score as doubt) from scored where left_entity_id != right_entity_id
    ),

    {neighbours},

    unscored as (
        select
            record_id,
            left_entity_id,
            right_entity_id,
            -- Each pair can be reached from both of its records.
            size / 2 * (select count(*) from sized) / (select count(*) from anchors) as pair_count,
            pow(similarity, 3) / place / 2 as doubt
        from neighbours
        anti join scored on
            scored.left_entity_id = least(neighbours.left_entity_id, neighbours.right_entity_id)
            and scored.right_entity_id = greatest(neighbours.left_entity_id, neighbours.right_entity_id)
    )

    select * replace (pair_count::double as pair_count, least(doubt, $most_doubt) as doubt)
    from (
        select 'merged' as stratum, * replace (doubt + $least_merged as doubt) from merged
        union all by name
        select 'scored' as stratum, * replace (doubt + $least_scored as doubt) from left_apart
        union all by name
        select 'unscored' as stratum, * from unscored
    )
    order by stratum, round(doubt, 9), left_entity_id, right_entity_id, record_id
"""

# For each anchor, the other entities whose records share the most rare words with it.
NEAREST = """
    words as (
        select
            record_id,
            {group} as group_value,
            unnest(list_distinct(regexp_extract_all(lower({text}), '[\\pL\\pN]+'))) as word
        from $int_onefold__cleaned_records semi join sized using (record_id)
    ),

    rarities as (
        select
            word,
            count(*) as record_count,
            pow(ln(1 + (select count(*) from sized) / record_count), 2) as weight
        from words group by word
    ),

    lengths as (
        select record_id, sqrt(sum(weight)) as length
        from words inner join rarities using (word) group by record_id
    ),

    anchors as (from sized order by md5(record_id || $seed) limit $anchors),

    shared as (
        select ours.record_id, theirs.record_id as other_id, sum(weight) as weight
        from (from words semi join anchors using (record_id)) as ours
        inner join rarities using (word)
        inner join words as theirs using (word, group_value)
        where record_count <= $most_records
        group by all
    ),

    neighbours as (
        select
            shared.record_id,
            anchors.entity_id as left_entity_id,
            others.entity_id as right_entity_id,
            others.size,
            round(max(shared.weight / ours.length / theirs.length), 9) as similarity,
            row_number() over (
                partition by shared.record_id order by similarity desc, others.entity_id
            ) as place
        from shared
        inner join anchors using (record_id)
        inner join sized as others on other_id = others.record_id
        inner join lengths as ours on shared.record_id = ours.record_id
        inner join lengths as theirs on other_id = theirs.record_id
        where
            anchors.entity_id != others.entity_id
            and not (anchors.source_name = others.source_name and others.source_name in $duplicate_free)
        group by shared.record_id, anchors.entity_id, others.entity_id, others.size
        qualify place <= $neighbours
    )
"""


def read_blocks(warehouse: Warehouse, entity_type: EntityType, seed: str) -> pa.Table:
    """Sorted by stratum and doubt. Events are left out, since they would outnumber the rest."""

    def text(name: str) -> str:
        return f"array_to_string({quoted(f'cleaned__{name}')}, ' ')"

    texts = [text(name) for name, each in entity_type.attributes.items() if each.match]
    nearest = NEAREST.format(
        text=f"concat_ws(' ', {', '.join(texts or ['null'])})",
        group=text(entity_type.group_key) if entity_type.group_key else "true",
    )
    return warehouse.table(
        BLOCKS.format(neighbours=nearest),
        type=entity_type.name,
        events=entity_type.event_sources,
        duplicate_free=entity_type.duplicate_free_sources,
        seed=seed,
        least_merged=LEAST_MERGED_DOUBT,
        least_scored=LEAST_SCORED_DOUBT,
        most_doubt=MOST_DOUBT,
        anchors=ANCHORS,
        neighbours=NEIGHBOURS,
        most_records=MOST_RECORDS_A_WORD,
    )
