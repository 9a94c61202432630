{#- A row for each live entity, with a column for each attribute.

    "_onefold_origins" has the number of the member that gave each value, and
    "_onefold_survivor" that of the member that stands for the entity. -#}
{% macro survivors(inputs, type_names) %}
    {%- set settings, column_types = onefold.settings(), {} %}
    {%- for name in settings.attribute_types %}
        {%- do column_types.update({name: onefold.column_type(type_names.get(name, 'string'))}) %}
    {%- endfor %}

    {%- for entity_type in settings.entity_types.values() %}
    {{ 'union all' if not loop.first }}
    {{ onefold._survivors_of(entity_type, column_types, inputs) }}
    {%- else %}
    {{ onefold.constant_rows(
        {'entity_type': 'string', 'entity_id': 'string', '_onefold_survivor': 'bigint', '_onefold_digest': 'bigint', 'is_anonymous': 'boolean'}, []
    ) }}
    {%- endfor %}
{% endmacro %}


{#- An entity of one record has that record's values, unless a strategy gives them another form. -#}
{% macro _survivors_of(entity_type, column_types, inputs) %}
    {%- set fields = onefold.golden_fields(entity_type, column_types) %}
    {%- set row_strategy = entity_type.survivorship.row %}
    {%- set skipped_size = 0 if fields | selectattr('rule') | selectattr('rule.strategy', 'eq', 'average') | list else 1 %}
    {%- set merged = '(select * from candidates where cluster_size > ' ~ skipped_size ~ ') as merged' %}
    {%- set values, origins = {}, {} %}
    {%- for name, type in column_types.items() %}
        {%- set field = fields | selectattr('name', 'eq', name) | first | default(none) %}
        {%- do values.update({name: field.value if field else onefold.as_type(none, type)}) %}
        {%- do origins.update({onefold.quoted(name): 'origin_' ~ field.number if field else 'cast(null as bigint)'}) %}
    {%- endfor %}

    select
        {{ onefold.literal(entity_type.name) }} as entity_type,
        entity_id,
        {%- for name, value in values.items() %}
        {{ value }} as {{ onefold.quoted(name) }},
        {%- endfor %}
        {{ onefold.struct_of(origins) }} as _onefold_origins,
        survivor_number as _onefold_survivor,
        digest as _onefold_digest,
        is_anonymous
    from (
        with candidates as (
            {{ onefold.golden_candidates(entity_type, fields, inputs) }}
        )

        select
            {%- for field in fields %} {{ field.value }}, origin_{{ field.number }},{% endfor %}
            entity_id, is_anonymous, digest, survivor_number
        from ({{ onefold.surviving_rows(merged, entity_type, fields) if row_strategy else onefold.surviving_fields(merged, entity_type, fields) }})
        {%- if skipped_size %}

        union all

        select
            {%- for field in fields %} {{ field.value }}, 1,{% endfor %}
            entity_id, is_anonymous, digest, 1
        from candidates
        where cluster_size = 1
        {%- endif %}
    ) as survivors
{% endmacro %}


{#- The attributes of the published survivors, with their column types.

    They are read from the table, which --empty and --sample leave as it was even when
    the settings have changed. -#}
{% macro published_attributes(survivors) %}
    {% if not execute %}
        {{ return({}) }}
    {% endif %}
    {% set columns = onefold.describe(survivors) if onefold.is_building() else {}.fromkeys(onefold.settings().attribute_types, 'string') %}
    {% set attributes = {} %}
    {% for name, type in columns.items() if name not in ('entity_type', 'entity_id', 'is_anonymous', '_onefold_origins', '_onefold_survivor', '_onefold_digest') %}
        {% do attributes.update({name: onefold.column_type(type)}) %}
    {% endfor %}
    {{ return(attributes) }}
{% endmacro %}


{#- The published survivors as a row for each entity and attribute, with the value as text. -#}
{% macro survivor_values(survivors) %}
    {%- for name, type in onefold.published_attributes(survivors).items() %}
    {%- set column = onefold.quoted(name) %}
    {{ 'union all' if not loop.first }}
    select
        entity_type,
        entity_id,
        {{ onefold.literal(name) }} as attribute,
        {{ onefold.value_as_text(column, type) }} as value,
        _onefold_origins.{{ column }} as member_number
    from {{ survivors }}
    where {{ column }} is not null
    {%- else %}
    {{ onefold.constant_rows(
        {'entity_type': 'string', 'entity_id': 'string', 'attribute': 'string', 'value': 'string', 'member_number': 'bigint'}, []
    ) }}
    {%- endfor %}
{% endmacro %}
