-- The distinction test is a gate only for models downstream of this one.
-- depends_on: {{ ref('onefold__distinction_anomalies') }}

with observations as (
    select * from {{ ref('onefold__observations') }}
),

clusters as (
    select * from {{ ref('onefold__clusters') }}
    where is_final
)

select
    observations.entity_type,
    observations.source_name,
    observations.record_key,
    observations.record_id,
    md5('entity' || clusters.cluster_id) as entity_id
from observations
left join clusters
    on observations.record_id = clusters.record_id
