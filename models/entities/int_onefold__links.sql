{%- set is_updating = onefold.is_updating() -%}
{%- set columns = ['matcher', 'score', 'weight_bits', 'decision', 'levels'] -%}
{%- set clusters = onefold.final_clusters() -%}
{%- set matches = onefold.resolver_matches() -%}

with inputs as (
    select
        cluster_id,
        {{ onefold.row_hash(['record_id']) }} as input_hash
    from {{ clusters }}

    union all

    select
        clusters.cluster_id,
        {{ onefold.row_hash(['left_id', 'right_id'] + columns) }} as input_hash
    from {{ matches }} as matches
    inner join {{ clusters }} as clusters
        on matches.left_id = clusters.record_id
),

-- A link takes two records and a match.
digests as (
    select
        cluster_id,
        {{ onefold.quick_hash(onefold.sum_of_hashes('input_hash')) }} as digest
    from inputs
    group by cluster_id
    having count(*) > 2
),

members as (
    select
        clusters.record_id,
        digests.digest
    from {{ clusters }} as clusters
    inner join digests
        on clusters.cluster_id = digests.cluster_id
    {%- if is_updating %}
    anti join {{ this }} as stored on digests.digest = stored.digest
    {%- endif %}
),

ends as (
    {{ onefold.both_ends(matches, 'members', ['digest']) }}
),

-- The first four fields order the links.
strongest as (
    select
        record_id,
        min({{ onefold.struct_of({
            'weakness': '-score',
            'doubt': '-coalesce(weight_bits, 0)',
            'id': 'other_record_id',
            'matcher': 'matcher',
            'weight_bits': 'weight_bits',
            'decision': 'decision',
            'levels': 'levels',
        }) }}) as link,
        min(digest) as digest
    from ends
    where digest = other_digest
    group by record_id
)

select
    record_id,
    link['id'] as link_id,
    link['matcher'] as link_matcher,
    -link['weakness'] as link_score,
    link['weight_bits'] as link_weight_bits,
    link['decision'] as link_decision,
    link['levels'] as link_levels,
    digest
from strongest
{%- if is_updating %}
full join (
    select record_id from {{ this }} as stored anti join digests using (digest)
) as outdated using (record_id)
{%- endif %}
