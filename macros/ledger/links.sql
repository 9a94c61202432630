{#- The links among some records, each from both of its ends. The ledger copies those that it
    cites, since scores and judgements are replaced at every build.

    "columns" of the records come with each end: as they are, and as other_<column>.
    Compare them only afterwards. In the join, a planner may pair all of an entity's records first. -#}
{% macro links_among(records, columns) %}
    select
        {%- for name in ['record_id', 'observation_id'] + columns %}
        case when ends.is_left then lefts.{{ name }} else rights.{{ name }} end as {{ name }},
        case when ends.is_left then rights.{{ name }} else lefts.{{ name }} end as other_{{ name }},
        {%- endfor %}
        pairs.matcher,
        pairs.score,
        pairs.least_score,
        pairs.weight_bits,
        pairs.decision,
        pairs.levels
    from ({{ onefold._linked_pairs(ref('onefold__scores'), ref('onefold__judgements')) }}) as pairs
    inner join {{ records }} as lefts on pairs.left_id = lefts.record_id
    inner join {{ records }} as rights on pairs.right_id = rights.record_id
    cross join (values (true), (false)) as ends (is_left)
{% endmacro %}


{#- What the final resolver reads: its matchers' scores, and the must-links. -#}
{% macro _linked_pairs(scores, judgements) %}
    {%- set matchers = [] %}
    {%- for entity_type in onefold.settings().entity_types.values() %}
        {%- for name, least in entity_type.resolvers[entity_type.final_resolver].matchers.items() %}
            {%- set least_score = entity_type.matchers[name].least_score if least is none else least %}
            {%- do matchers.append({'entity_type': entity_type.name, 'matcher': name, 'least_score': least_score}) %}
        {%- endfor %}
    {%- endfor %}

    select
        scores.left_id,
        scores.right_id,
        scores.matcher,
        scores.score,
        matchers.least_score,
        scores.weight_bits,
        scores.decision,
        scores.levels
    from {{ scores }} as scores
    inner join (
        {{ onefold.constant_rows({'entity_type': 'string', 'matcher': 'string', 'least_score': 'double'}, matchers) }}
    ) as matchers on scores.entity_type = matchers.entity_type and scores.matcher = matchers.matcher

    union all

    select
        left_id,
        right_id,
        null as matcher,
        null as score,
        null as least_score,
        null as weight_bits,
        'JUDGED_SAME' as decision,
        null as levels
    from {{ judgements }}
    where verdict = 'same' and left_id != right_id
{% endmacro %}


{#- For each value of the keys, the strongest of the links that meet a condition, as the struct "link".
    A judgement has no score, and outranks any. -#}
{% macro strongest_links(links, keys, condition) %}
    {%- set fields = {'record_id': 'other_record_id', 'observation_id': 'other_observation_id'} %}
    {%- for name in ('matcher', 'score', 'least_score', 'weight_bits', 'decision', 'levels') %}
        {%- do fields.update({name: name}) %}
    {%- endfor %}
    {%- set weakness = ['-coalesce(score, 2)', '-coalesce(weight_bits, -1e9)', 'other_record_id', 'matcher'] %}
    {%- if keys != ['record_id'] %}
        {%- do fields.update({'near_record_id': 'record_id', 'near_observation_id': 'observation_id'}) %}
        {%- do weakness.append('record_id') %}
    {%- endif %}
    select {{ keys | join(', ') }}, min_by({{ onefold.struct_of(fields) }}, ({{ weakness | join(', ') }})) as link
    from {{ links }}
    where {{ condition }}
    group by {{ keys | join(', ') }}
{% endmacro %}
