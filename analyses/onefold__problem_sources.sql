with identifiers as (
    select * from {{ ref('stg_onefold__identifiers') }}
),

flagged as (
    select * from {{ ref('edge_distributions') }}
    where severity != 'OK'
),

sightings as (
    select
        identifiers.entity_type,
        identifiers.record_id,
        identifiers.identifier_type,
        identifiers.identifier_value,
        flagged.unique_connections,
        {{ onefold.each_element('identifiers.reported_by') }} as source_name
    from identifiers
    inner join flagged
        on
            identifiers.entity_type = flagged.entity_type_a
            and identifiers.identifier_type = flagged.identifier_type_a
            and identifiers.identifier_value = flagged.identifier_value_a
)

select
    entity_type,
    source_name,
    identifier_type,
    count(distinct identifier_value) as flagged_identifier_count,
    count(distinct record_id) as record_count,
    max_by(identifier_value, unique_connections) as worst_identifier
from sightings
group by entity_type, source_name, identifier_type
order by record_count desc, source_name asc, identifier_type asc
