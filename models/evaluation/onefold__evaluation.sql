{%- set finals = [] -%}
{%- for each in onefold.settings().entity_types.values() -%}
    {%- do finals.append(
        {'entity_type': each.name, 'resolver': each.final_resolver}
    ) -%}
{%- endfor -%}
{%- set no_figure = 'cast(null as double)' -%}

with final_resolvers as (
    {{ onefold.constant_rows(
        {'entity_type': 'string', 'resolver': 'string'}, finals
    ) }}
),

judgements as (
    select distinct
        entity_type,
        least(left_id, right_id) as first_id,
        greatest(left_id, right_id) as second_id,
        verdict = 'same' as is_same
    from {{ ref('onefold__judgements') }}
    where is_applied
),

judged_pairs as (
    select
        judgements.entity_type,
        judgements.first_id,
        judgements.second_id,
        judgements.is_same != bool_or(
            case
                when scores.score is not null
                    then coalesce(scores.decision, 'MATCH') = 'MATCH'
            end
        ) as is_mistake
    from judgements
    left join {{ ref('int_onefold__scores') }} as scores
        on
            judgements.first_id = least(scores.left_id, scores.right_id)
            and judgements.second_id = greatest(scores.left_id, scores.right_id)
    group by
        judgements.entity_type,
        judgements.first_id,
        judgements.second_id,
        judgements.is_same
)

select
    entity_type,
    resolver,
    truth,
    threshold,
    example_count,
    pairwise_precision,
    pairwise_recall,
    pairwise_f1,
    b_cubed_precision,
    b_cubed_recall,
    b_cubed_f1,
    {{ no_figure }} as precision_low,
    {{ no_figure }} as precision_high,
    {{ no_figure }} as recall_low,
    {{ no_figure }} as recall_high,
    cast(null as bigint) as mistake_count,
    cast(null as string) as note
from {{ ref('int_onefold__evaluation') }}
where truth = 'labels'

union all

select
    audits.entity_type,
    final_resolvers.resolver,
    'audit' as truth,
    {{ no_figure }} as threshold,
    audits.example_count,
    audits.pairwise_precision,
    audits.pairwise_recall,
    2 * audits.pairwise_precision * audits.pairwise_recall
    / nullif(audits.pairwise_precision + audits.pairwise_recall, 0)
        as pairwise_f1,
    {{ no_figure }} as b_cubed_precision,
    {{ no_figure }} as b_cubed_recall,
    {{ no_figure }} as b_cubed_f1,
    audits.precision_low,
    audits.precision_high,
    audits.recall_low,
    audits.recall_high,
    audits.mistake_count,
    audits.note
from {{ ref('int_onefold__audit_estimates') }} as audits
inner join final_resolvers on audits.entity_type = final_resolvers.entity_type

union all

select
    judged_pairs.entity_type,
    final_resolvers.resolver,
    'judgements' as truth,
    {{ no_figure }} as threshold,
    count(*) as example_count,
    {%- for name in [
        'pairwise_precision', 'pairwise_recall', 'pairwise_f1',
        'b_cubed_precision', 'b_cubed_recall', 'b_cubed_f1',
        'precision_low', 'precision_high', 'recall_low', 'recall_high',
    ] %}
        {{ no_figure }} as {{ name }},
    {%- endfor %}
    count(case when judged_pairs.is_mistake then 1 end) as mistake_count,
    'People judge the doubtful pairs, so judgements give no precision or '
    || 'recall. For those, run onefold audit.' as note
from judged_pairs
inner join final_resolvers
    on judged_pairs.entity_type = final_resolvers.entity_type
group by judged_pairs.entity_type, final_resolvers.resolver
