{%- set columns = ['matcher', 'score', 'weight_bits', 'decision', 'levels'] -%}
{%- set link = dict(zip(columns, columns), id='other_record_id') -%}

with matchers as (
    {{ onefold.final_matchers() }}
),

matches as (
    select scores.*
    from {{ ref('onefold__scores') }} as scores
    inner join matchers using (entity_type, matcher)
    where
        coalesce(
            scores.score >= matchers.resolver_score,
            scores.decision = 'MATCH',
            true
        )
),

ends as (
    {{ onefold.both_ends('matches', onefold.final_clusters(), ['cluster_id']) }}
),

strongest as (
    select
        record_id,
        min_by(
            {{ onefold.struct_of(link) }},
            (-score, -coalesce(weight_bits, 0), other_record_id, matcher)
        ) as link
    from ends
    where cluster_id = other_cluster_id
    group by record_id
)

select
    {%- for name in link %}
        link['{{ name }}'] as link_{{ name }},
    {%- endfor %}
    record_id
from strongest
