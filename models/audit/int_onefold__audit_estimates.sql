-- The mean of `weight` over the answers, with 0 for each right decision,
-- estimates the wrong pairs (Hansen-Hurwitz). Its interval is that of a gamma
-- distribution, with one more mistake at the upper end (Fay-Feuer).

with drawn as (
    select
        *,
        verdict in ('same', 'different') as is_answered,
        case when (verdict = 'same') != is_merged then weight else 0 end
            as wrong_weight,
        max(audit_number) over (partition by entity_type) as latest_number
    from {{ ref('onefold__audit_pairs') }}
),

pairs as (
    select * from drawn
    where audit_number = latest_number
),

last_commit as (
    select max_by(commit_id, seq) as commit_id
    from {{ ref('onefold__ledger') }}
    where event_type = 'COMMIT_CLOSED'
),

audits as (
    select
        entity_type,
        commit_id,
        merged_pair_count,
        count(distinct pair_number) as pair_count,
        count(distinct case when verdict is null then pair_number end)
            as open_count,
        count(distinct case when is_answered then pair_number end)
            as example_count,
        count(
            distinct case
                when is_answered and wrong_weight > 0 then pair_number
            end
        ) as mistake_count
    from pairs
    group by all
),

sides as (
    select
        entity_type,
        is_merged,
        avg(wrong_weight) as wrong,
        var_pop(wrong_weight) / count(*) as variance,
        sum(weight * doubt) / sum(doubt) / count(*) as one_more
    from pairs
    where is_answered
    group by all
),

bounded as (
    select
        entity_type,
        is_merged,
        wrong,
        {{ onefold.gamma_quantile('wrong', 'variance', -1.96) }} as fewest,
        {{ onefold.gamma_quantile(
            'wrong + one_more', 'variance + one_more * one_more', 1.96
        ) }} as most
    from sides
),

counted as (
    select
        audits.*,
        {%- for name, wrong in [
            ('found', 'wrong'), ('found_low', 'most'), ('found_high', 'fewest')
        ] %}
            audits.merged_pair_count * case
                when merged.wrong is not null
                    then greatest(
                        1 - merged.{{ wrong }} / audits.merged_pair_count, 0
                    )
                when audits.merged_pair_count = 0 then 0
            end as {{ name }},
        {%- endfor %}
        apart.wrong as missed,
        apart.fewest as missed_low,
        apart.most as missed_high,
        audits.commit_id = last_commit.commit_id as is_current
    from audits
    cross join last_commit
    left join bounded as merged
        on audits.entity_type = merged.entity_type and merged.is_merged
    left join bounded as apart
        on audits.entity_type = apart.entity_type and not apart.is_merged
)

select
    entity_type,
    pair_count,
    open_count,
    example_count,
    mistake_count,
    is_current,
    found / nullif(merged_pair_count, 0) as pairwise_precision,
    found_low / nullif(merged_pair_count, 0) as precision_low,
    found_high / nullif(merged_pair_count, 0) as precision_high,
    found / nullif(found + missed, 0) as pairwise_recall,
    found_low / nullif(found_low + missed_high, 0) as recall_low,
    found_high / nullif(found_high + missed_low, 0) as recall_high,
    concat_ws(
        ' ',
        'Estimated from a sample, with 95% intervals.',
        'An audit cannot see a missed match that no matcher scored and whose',
        'records have few words in common, so the true recall may be lower.',
        'It leaves out events, and takes every answer as right.',
        case
            when not is_current
                then 'The entities have changed since it was drawn.'
        end
    ) as note
from counted
