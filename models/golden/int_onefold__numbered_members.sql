{%- do onefold.require_current_stages() -%}
{%- set is_updating = onefold.is_updating() -%}
{%- set digest = onefold.row_hash([
    'crosswalk.source_name', 'crosswalk.record_key', 'crosswalk.entity_id',
    'observations.observation_id', 'observations.record_sequence',
    'observations.record_updated_at', 'links.digest',
]) -%}

with crosswalk as (
    select * from {{ ref('onefold__crosswalk') }}
),

observations as (
    select * from {{ ref('onefold__observations') }}
),

links as (
    select * from {{ onefold.final_clusters() }}
),

records as (
    select
        crosswalk.*,
        observations.record_sequence,
        links.link_id,
        links.link_matcher,
        links.link_score,
        {{ digest }} as digest
    from crosswalk
    inner join observations
        on crosswalk.record_id = observations.record_id
    left join links
        on crosswalk.record_id = links.record_id
),

{% if is_updating -%}
changed_records as (
    select
        record_id,
        records.digest is null as is_gone,
        coalesce(records.entity_id, record_id) as new_group_id,
        stored.entity_id as old_group_id
    from records
    full join {{ this }} as stored using (record_id)
    where records.digest is distinct from stored.digest
),

changed_groups as (
    select new_group_id as group_id from changed_records
    union all
    select old_group_id from changed_records
),

{% endif -%}

-- An event with no entity is a group of its own.
members as (
    select
        *,
        row_number() over entity as member_number,
        count(*) over (partition by coalesce(entity_id, record_id))
            as cluster_size,
        case
            when link_id != first_value(record_id) over entity
                then nullif(first_value(record_id) over entity, record_id)
        end as indirect_driver_id
    from records
    {%- if is_updating %}
    semi join changed_groups on coalesce(entity_id, record_id) = group_id
    {%- endif %}
    window entity as (
        partition by coalesce(entity_id, record_id)
        order by record_sequence nulls last, source_name, record_key
        rows between unbounded preceding and current row
    )
),

-- A member's score against its driver, if its link's matcher kept that pair.
kept_scores as (
    select
        members.record_id,
        max(scores.score) as kept_score
    from {{ ref('onefold__scores') }} as scores
    inner join members
        on
            least(scores.left_id, scores.right_id)
            = least(members.record_id, members.indirect_driver_id)
            and greatest(scores.left_id, scores.right_id)
            = greatest(members.record_id, members.indirect_driver_id)
            and scores.matcher = members.link_matcher
    where members.indirect_driver_id is not null
    group by members.record_id
),

scored as (
    select
        members.*,
        kept_scores.kept_score
    from members
    left join kept_scores on members.record_id = kept_scores.record_id
)

select
    entity_type,
    source_name,
    record_key,
    record_id,
    entity_id,
    {{ onefold.is_event('scored') }} as is_event,
    member_number,
    cluster_size,
    link_id,
    link_matcher,
    link_score,
    indirect_driver_id,
    kept_score as driver_score,
    case when kept_score is null then indirect_driver_id end
        as unscored_driver_id,
    digest
from scored
{%- if is_updating %}
full join (select record_id from changed_records where is_gone) as gone
    using (record_id)
{%- endif %}
