{#- An override's text as a value of a golden column's type, or null if it is none.
    An array is written as JSON, or as its one element. -#}
{% macro override_as_type(text, type) -%}
    {%- if not type.is_array %}{{ return(onefold._text_as_type(text, type)) }}{% endif -%}
    {%- set elements -%}
        case when left({{ text }}, 1) = '[' then {{ onefold.json_texts(text) }} else {{ onefold.array_of([text]) }} end
    {%- endset -%}
    {%- set values = onefold.array_map(elements, onefold._text_as_type('element', type)) -%}
    case when {{ onefold.array_size(onefold.array_where(values, 'element is null')) }} = 0 then {{ values }} end
{%- endmacro %}


{#- A bare cast would round 1.5 to an integer, and read a time in the session's time zone. -#}
{% macro _text_as_type(text, type) -%}
    {%- if type.family == 'integer' -%}
        try_cast(regexp_extract({{ text }}, '^ *[-+]?[0-9]+ *$', 0) as {{ type.name }})
    {%- elif type.family == 'instant' -%}
        try_cast(case
            when regexp_extract({{ text }}, ':.*[-+Z]', 0) != '' then {{ text }}
            else cast(try_cast({{ text }} as {{ onefold.utc_type() }}) as string) || '+00:00'
        end as {{ type.name }})
    {%- else -%}
        try_cast({{ text }} as {{ type.name }})
    {%- endif -%}
{%- endmacro %}


{#- An override's value as onefold__golden_values shows it. It reads the columns attribute and value. -#}
{% macro override_as_shown(survivors) -%}
    {%- set shown = {} -%}
    {%- for name, type in onefold.published_attributes(survivors).items() -%}
        {%- do shown.update({'attribute = ' ~ onefold.literal(name): onefold.value_as_text(onefold.override_as_type('value', type), type)}) -%}
    {%- endfor -%}
    {{ onefold.case_of(shown, 'cast(null as string)') }}
{%- endmacro %}


{#- The published survivors' values, with the overrides in their place. -#}
{% macro overridden_survivors(survivors, overrides) %}
    {%- set attributes = onefold.published_attributes(survivors) %}
    select
        survivors.entity_type,
        survivors.entity_id,
        {%- for name, type in attributes.items() %}
        case
            when overrides.has_{{ loop.index }} then {{ onefold.override_as_type('overrides.value_' ~ loop.index, type) }}
            else survivors.{{ onefold.quoted(name) }}
        end as {{ onefold.quoted(name) }},
        {%- endfor %}
        survivors.is_anonymous
    from {{ survivors }} as survivors
    left join (
        select
            {%- for name in attributes %}
            bool_or(attribute = {{ onefold.literal(name) }}) as has_{{ loop.index }},
            max(case when attribute = {{ onefold.literal(name) }} then value end) as value_{{ loop.index }},
            {%- endfor %}
            entity_id
        from {{ overrides }}
        where status = 'applied'
        group by entity_id
    ) as overrides on survivors.entity_id = overrides.entity_id
{% endmacro %}


{% macro log_unapplied_overrides(overrides) %}
    {% set query %}
        select concat_ws(
            '', 'Onefold: the override of ', attribute, ' on ', source_name, ' ', record_key, ' is ignored, because ',
            case status
                when 'unknown_record' then 'no entity has that record. Correct its entity_type, source_name or record_key, or remove it.'
                when 'unknown_attribute' then 'the entity type has no such attribute. Correct its name, or remove it.'
                when 'unreadable_value' then 'its value does not fit the type of that column in onefold__golden_records. Correct the value.'
                else 'its entity has an override with another value. Keep one of them.'
            end,
            ' See onefold__overrides.'
        ) as message
        from {{ overrides }}
        where status not in ('applied', 'repeated')
    {% endset %}
    {% do onefold.log_messages('(' ~ query ~ ')') if onefold.is_building() and onefold.settings().overrides %}
    {{ return('') }}
{% endmacro %}


{% macro is_known_attribute() -%}
    (1 = 0
    {%- for entity_type in onefold.settings().entity_types.values() %}
        or entity_type = {{ onefold.literal(entity_type.name) }} and {{ onefold.is_among('attribute', entity_type.attributes) }}
    {%- endfor -%}
    )
{%- endmacro %}
