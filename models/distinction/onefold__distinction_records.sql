with observations as (
    select * from {{ ref('onefold__observations') }}
),

cleaned_records as (
    select * from {{ ref('int_onefold__cleaned_records') }}
),

clusters as (
    select * from {{ ref('onefold__clusters') }}
    where is_final
),

record_values as (
    select
        record_id,
        cast(null as string) as distinction_field,
        cast(null as string) as distinction_value
    from cleaned_records
    where false
    {%- for entity_type in onefold.distinguished_entity_types() %}
        {%- set field = entity_type.distinction_field %}

        union all

        select
            record_id,
            {{ onefold.literal(field) }} as distinction_field,
            {{ onefold.each_element(onefold.cleaned(field)) }}
                as distinction_value
        from cleaned_records
        where entity_type = {{ onefold.literal(entity_type.name) }}
    {%- endfor %}
),

cluster_values as (
    select
        clusters.cluster_id,
        record_values.*
    from record_values
    inner join clusters
        on record_values.record_id = clusters.record_id
),

non_compliant as (
    select cluster_id
    from cluster_values
    group by cluster_id
    having min(distinction_value) != max(distinction_value)
),

ranked as (
    select
        cluster_values.*,
        row_number() over (
            partition by
                cluster_values.cluster_id, cluster_values.distinction_value
            order by
                observations.record_sequence nulls last,
                observations.source_name,
                observations.record_key
        ) as place
    from cluster_values
    inner join non_compliant
        on cluster_values.cluster_id = non_compliant.cluster_id
    inner join observations
        on cluster_values.record_id = observations.record_id
)

select
    observations.entity_type,
    ranked.cluster_id,
    ranked.distinction_field,
    ranked.distinction_value,
    observations.source_name,
    observations.record_key,
    {%- for name in onefold.settings().attribute_types %}
        observations.{{ onefold.quoted(name) }},
    {%- endfor %}
    observations.record_id
from ranked
inner join observations
    on ranked.record_id = observations.record_id
where ranked.place = 1
