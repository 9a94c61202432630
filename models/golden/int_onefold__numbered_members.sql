{%- do onefold.require_current_stages() -%}
{%- set matchers = onefold.linking_matchers(onefold.settings()) -%}
{%- set type_count = matchers | groupby('entity_type') | length -%}

with crosswalk as (
    select * from {{ ref('onefold__crosswalk') }}
),

observations as (
    select * from {{ ref('onefold__observations') }}
),

scores as (
    select * from {{ ref('onefold__scores') }}
),

matchers as (
    {{ onefold.constant_rows(
        {'entity_type': 'string', 'matcher': 'string', 'least_score': 'double'},
        matchers
    ) }}
),

members as (
    select
        crosswalk.*,
        {{ onefold.is_event('crosswalk') }} as is_event,
        row_number() over entity as member_number,
        count(*) over (partition by crosswalk.entity_id) as cluster_size,
        first_value(crosswalk.record_id) over entity as driver_id
    from crosswalk
    inner join observations
        on crosswalk.record_id = observations.record_id
    window entity as (
        partition by crosswalk.entity_id
        order by
            observations.record_sequence nulls last,
            crosswalk.source_name,
            crosswalk.record_key
        rows between unbounded preceding and current row
    )
),

-- Written as a join condition, equal entities could be planned as a self-join
-- of the members, which is quadratic in an entity's size.
placed_pairs as (
    select
        case
            when lefts.entity_id = rights.entity_id then lefts.entity_id
        end as entity_id,
        lefts.member_number as left_number,
        rights.member_number as right_number,
        scores.matcher,
        scores.score,
        coalesce(scores.weight_bits, 0) as bits,
        coalesce(
            scores.score >= matchers.least_score,
            scores.decision = 'MATCH',
            true
        ) as is_match
    from scores
    inner join matchers
        on
            scores.entity_type = matchers.entity_type
            and scores.matcher = matchers.matcher
    inner join members as lefts
        on scores.left_id = lefts.record_id
    inner join members as rights
        on scores.right_id = rights.record_id
    where lefts.cluster_size > 1 and rights.cluster_size > 1
),

both_ways as (
    select
        *,
        left_number as member_number,
        right_number as other_number
    from placed_pairs
    where entity_id is not null

    union all

    select
        *,
        right_number as member_number,
        left_number as other_number
    from placed_pairs
    where entity_id is not null
),

links as (
    select
        entity_id,
        member_number,
        matcher,
        max_by(
            other_number,
            case when is_match then (score, bits, -other_number) end
        ) as link_number,
        max(score) filter (where is_match) as link_score,
        max(score) filter (where other_number = 1) as driver_score
    from both_ways
    group by entity_id, member_number, matcher
    having bool_or(is_match)
    {%- if matchers | length > type_count %}
        qualify row_number() over (
            partition by entity_id, member_number
            order by link_score desc, matcher asc
        ) = 1
    {%- endif %}
)

select
    members.entity_type,
    members.source_name,
    members.record_key,
    members.record_id,
    entity_id,
    members.is_event,
    member_number,
    members.cluster_size,
    links.link_number,
    links.matcher as link_matcher,
    links.link_score,
    links.driver_score,
    case
        when
            member_number > 1
            and links.matcher is not null
            and links.driver_score is null
            then members.driver_id
    end as unscored_driver_id
from members
left join links using (entity_id, member_number)
