{#- Every field strategy. One "takes" the candidate with the "min" or "max" of the keys that
    its macro "by" gives. One that "blends" makes a value of all the candidates instead. -#}
{% macro field_strategies() %}
    {{ return({
        'most_frequent': {'takes': 'min', 'by': onefold._winner_or_place, 'never_ties': true},
        'most_recent': {'takes': 'max', 'by': onefold._recency},
        'source_priority': {'takes': 'min', 'by': onefold._source_rank},
        'longest': {'takes': 'max', 'by': onefold._length},
        'shortest': {'takes': 'min', 'by': onefold._length},
        'minimum': {'takes': 'min', 'by': onefold._magnitudes},
        'maximum': {'takes': 'max', 'by': onefold._magnitudes},
        'average': {'blends': onefold._average},
        'first': {'takes': 'min', 'by': onefold._place, 'never_ties': true},
        'last': {'takes': 'max', 'by': onefold._place, 'never_ties': true},
    }) }}
{% endmacro %}


{#- Each entity's best value of each field, with the number of the member that gave it. -#}
{% macro surviving_fields(candidates, entity_type, fields) %}
    {%- set groups = onefold.golden_groups(entity_type, fields) %}
    {%- set grouped = groups | sum(attribute='fields', start=[]) %}
    {%- set single = fields | reject('in', grouped) | list %}
    {%- set leaders = groups | map(attribute='leader') | select | list %}
    {%- set counted = (single + leaders) | selectattr('rule.strategy', 'eq', 'most_frequent') | list %}
    {#- Between two records a vote is a tie or unanimous, so the first wins with no count. -#}
    {%- set least_size = 2 if onefold.has_events(entity_type) else 3 %}

    select *, {{ onefold._commonest_origin(fields) }} as survivor_number
    from (
        select
            {%- for group in groups %}
            {%- set chosen = onefold.surviving_group(group) %}
            {%- for field in group.fields %}
            ({{ chosen }}).{{ field.value }} as {{ field.value }},
            case when ({{ chosen }}).{{ field.value }} is not null then ({{ chosen }}).member_number end as origin_{{ field.number }},
            {%- endfor %}
            {%- endfor %}
            {%- for field in single %}
            {%- set strategy = onefold.field_strategies()[field.rule.strategy] %}
            {%- if strategy.blends %}
            {{ strategy.blends(field) }} as {{ field.value }},
            cast(null as bigint) as origin_{{ field.number }},
            {%- else %}
            {{ onefold.best_by_strategy(field.value, field) }} as {{ field.value }},
            {{ onefold.best_by_strategy('member_number', field) }} as origin_{{ field.number }},
            {%- endif %}
            {%- endfor %}
            bool_and(is_anonymous) as is_anonymous,
            bit_xor(digest) as digest,
            entity_id
        from {{ candidates }}
        {%- if counted %}
        left join ({{ onefold.vote_winners(counted, least_size) }}) as winners using (entity_id)
        {%- endif %}
        {%- for group in groups if group.row == 'modal_exact' %}
        {{ onefold.join_modal_counts(group.fields) }}
        {%- endfor %}
        group by entity_id
    ) as chosen
{% endmacro %}


{#- An aggregate: a column of the candidate whose value the field's strategy ranks highest. -#}
{% macro best_by_strategy(column, field) -%}
    {%- set strategy = onefold.field_strategies()[field.rule.strategy] -%}
    {%- set tie_break = 'member_number' if strategy.takes == 'min' else '-member_number' -%}
    {%- set keys = strategy.by(field, strategy.takes) + ([] if strategy.never_ties else [tie_break]) -%}
    {{ strategy.takes }}_by({{ column }}, case when {{ field.value }} is not null then ({{ keys | join(', ') }}) end)
{%- endmacro %}


{% macro _winner_or_place(field, _) %}
    {{ return(['case when member_number = winner_' ~ field.number ~ ' then 0 else member_number end']) }}
{% endmacro %}


{% macro _recency(field, _) %}
    {{ return(['record_updated_at is not null', 'record_updated_at']) }}
{% endmacro %}


{% macro _source_rank(field, _) %}
    {% set rank -%}
        case source_name
        {%- for source in field.rule.source_priority %} when {{ onefold.literal(source) }} then {{ loop.index }}{% endfor %}
        else {{ field.rule.source_priority | length + 1 }} end
    {%- endset %}
    {{ return([rank]) }}
{% endmacro %}


{% macro _length(field, _) %}
    {{ return([onefold.golden_length(field)]) }}
{% endmacro %}


{% macro _place(field, _) %}
    {{ return(['member_number']) }}
{% endmacro %}


{#- Cleaned times and text sort as they are. The decimal orders numbers that one double stands for. -#}
{% macro _magnitudes(field, extreme) %}
    {% set is_numeric = field.is_number or field.type.family == 'integer' %}
    {% set keys = [] %}
    {% for type in (['double', 'decimal(38, 10)'] if is_numeric else ['string']) %}
        {% set key = 'try_cast(' ~ ('element' if field.type.is_array else field.cleaned) ~ ' as ' ~ type ~ ')' %}
        {% do keys.append(onefold.array_fold(onefold.array_map(field.cleaned, key), extreme) if field.type.is_array else key) %}
    {% endfor %}
    {{ return(keys) }}
{% endmacro %}


{#- Sorted before they are added, since the sum of doubles depends on their order. -#}
{% macro _average(field) -%}
    {%- set given = 'array_agg(' ~ field.cleaned ~ ') filter (where ' ~ field.cleaned ~ ' is not null and not is_repeat)' -%}
    {%- set numbers = onefold.array_map('flatten(' ~ given ~ ')' if field.type.is_array else given, 'cast(element as double)') -%}
    {%- set mean = onefold.array_fold('array_sort(' ~ numbers ~ ')', 'avg') -%}
    {%- set typed = onefold.as_text(mean, 'fraction') if field.type.family == 'text' else mean -%}
    {{ 'case when count(' ~ field.cleaned ~ ') > 0 then ' ~ onefold.array_of([typed]) ~ ' end' if field.type.is_array else typed }}
{%- endmacro %}


{#- The member that gave the most values, or the first of several such. -#}
{% macro _commonest_origin(fields) -%}
    greatest(
        {%- for field in fields %}
        {%- set origin = 'origin_' ~ field.number %}
        {%- set share -%}
            {%- for other in fields[loop.index0:] -%}
                {{ ' + ' if not loop.first }}case when {{ origin }} = origin_{{ other.number }} then 1 else 0 end
            {%- endfor -%}
        {%- endset %}
        {{ onefold.struct_of({'share': share, 'earliness': '-coalesce(' ~ origin ~ ', 1)'}) }}{{ ',' if not loop.last }}
        {%- endfor %}
    ).earliness * -1
{%- endmacro %}
