{#- The ledger copies the links that it cites, since scores and judgements are replaced at every build. -#}

{#- A query for the matchers that the final resolvers read. "least_score" is the one that a resolver
    sets, or else the matcher's own. -#}
{% macro final_matchers() %}
    {%- set rows = [] %}
    {%- for entity_type in onefold.settings().entity_types.values() %}
        {%- for name, least in entity_type.resolvers[entity_type.final_resolver].matchers.items() %}
            {%- do rows.append({
                'entity_type': entity_type.name,
                'matcher': name,
                'least_score': entity_type.matchers[name].least_score if least is none else least,
            }) %}
        {%- endfor %}
    {%- endfor %}
    {{- onefold.constant_rows({'entity_type': 'string', 'matcher': 'string', 'least_score': 'double'}, rows) }}
{% endmacro %}


{#- A query for some rows of final_clusters(), each with its observation and the link that holds
    it in its cluster. That is a "same" judgement if it has one, and otherwise its strongest match. -#}
{% macro members_with_links(clusters, more=[]) %}
    {%- set kept = ['entity_type', 'cluster_id', 'record_id'] + more %}
    select cited.*, own.observation_id, {{ onefold.is_event('own') }} as is_event, far.observation_id as link_observation_id
    from (
        select
            {%- for name in kept %}
            members.{{ name }},
            {%- endfor %}
            coalesce(judged.link_id, members.link_id) as link_record_id,
            case when judged.link_id is null then members.link_decision else 'JUDGED_SAME' end as link_decision,
            {%- for name in ('link_matcher', 'link_score', 'link_weight_bits', 'link_levels') %}
            case when judged.link_id is null then members.{{ name }} end as {{ name }},
            {%- endfor %}
            case when judged.link_id is null then matchers.least_score end as link_least_score
        from {{ clusters }} as members
        left join ({{ onefold.final_matchers() }}) as matchers
            on members.entity_type = matchers.entity_type and members.link_matcher = matchers.matcher
        left join (
            select record_id, min(other_record_id) as link_id
            from ({{ onefold.both_ends(onefold._must_links(), onefold.final_clusters(), ['cluster_id']) }})
            where cluster_id = other_cluster_id
            group by record_id
        ) as judged on members.record_id = judged.record_id
    ) as cited
    inner join {{ ref('onefold__observations') }} as own on cited.record_id = own.record_id
    left join {{ ref('onefold__observations') }} as far on cited.link_record_id = far.record_id
{% endmacro %}


{#- A query for the pairs among some records, each from both of its ends.

    "columns" of the records come with each end: as they are, and as other_<column>.
    Compare them only afterwards. In the join, a planner may pair all of an entity's records first. -#}
{% macro both_ends(pairs, records, columns) %}
    select
        {%- for name in ['record_id'] + columns %}
        case when ends.is_left then lefts.{{ name }} else rights.{{ name }} end as {{ name }},
        case when ends.is_left then rights.{{ name }} else lefts.{{ name }} end as other_{{ name }},
        {%- endfor %}
        pairs.*
    from {{ pairs }} as pairs
    inner join {{ records }} as lefts on pairs.left_id = lefts.record_id
    inner join {{ records }} as rights on pairs.right_id = rights.record_id
    cross join (values (true), (false)) as ends (is_left)
{% endmacro %}


{#- A subquery for what the final resolver reads: its matchers' scores, and the must-links. -#}
{% macro resolver_pairs() -%}
    (
        select left_id, right_id, decision, matcher, score, least_score, weight_bits, levels
        from {{ ref('onefold__scores') }} as scores
        inner join ({{ onefold.final_matchers() }}) as matchers using (entity_type, matcher)

        union all

        select left_id, right_id, 'JUDGED_SAME', null, null, null, null, null
        from {{ onefold._must_links() }}
    )
{%- endmacro %}


{% macro _must_links() -%}
    (select left_id, right_id from {{ ref('onefold__judgements') }} where verdict = 'same' and left_id != right_id)
{%- endmacro %}


{#- For each old and new entity, the strongest of the links that meet a condition, as the struct "link".
    A judgement has no score, and outranks any. -#}
{% macro strongest_links(links, condition) %}
    {%- set fields = {
        'record_id': 'record_id',
        'observation_id': 'observation_id',
        'link_record_id': 'other_record_id',
        'link_observation_id': 'other_observation_id',
    } %}
    {%- for name in ('matcher', 'score', 'least_score', 'weight_bits', 'decision', 'levels') %}
        {%- do fields.update({'link_' ~ name: name}) %}
    {%- endfor %}
    select
        old_entity_id,
        new_entity_id,
        min_by({{ onefold.struct_of(fields) }}, (-coalesce(score, 2), -coalesce(weight_bits, -1e9), other_record_id, matcher, record_id)) as link
    from {{ links }}
    where {{ condition }}
    group by old_entity_id, new_entity_id
{% endmacro %}
