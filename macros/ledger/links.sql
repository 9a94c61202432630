{#- The links of each record that moves. The ledger copies those that it cites, since
    scores and judgements are replaced at every build.

    "moves" and "positions" name CTEs of onefold__ledger. -#}
{% macro links_of(moves, positions, scores, judgements) %}
    {%- for own, other in (('left_id', 'right_id'), ('right_id', 'left_id')) %}
    {{ 'union all' if not loop.first }}
    select
        own.record_id,
        own.old_entity_id,
        own.new_entity_id,
        other.old_entity_id as other_old_entity_id,
        other.new_entity_id as other_new_entity_id,
        own.observation_id,
        other.record_id as other_record_id,
        other.observation_id as other_observation_id,
        pairs.matcher,
        pairs.score,
        pairs.least_score,
        pairs.weight_bits,
        pairs.decision,
        pairs.levels
    from ({{ onefold._linked_pairs(scores, judgements) }}) as pairs
    inner join {{ moves }} as own on pairs.{{ own }} = own.record_id
    inner join {{ positions }} as other on pairs.{{ other }} = other.record_id
    {%- endfor %}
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
    {%- set fields = {} %}
    {%- for name in (
        'record_id', 'observation_id', 'other_record_id', 'other_observation_id',
        'matcher', 'score', 'least_score', 'weight_bits', 'decision', 'levels'
    ) if name not in ('record_id', 'observation_id') or 'record_id' not in keys %}
        {%- do fields.update({name: name}) %}
    {%- endfor %}
    select {{ keys | join(', ') }}, {{ onefold.struct_of(fields) }} as link
    from {{ links }}
    where {{ condition }}
    qualify row_number() over (
        partition by {{ keys | join(', ') }}
        order by score desc nulls first, weight_bits desc nulls last, other_record_id, record_id, matcher
    ) = 1
{% endmacro %}
