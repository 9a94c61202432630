{#- One query over every source, with a row for each record and a column for each attribute. -#}
{% macro source_records(settings, shapes) %}
    {%- set staged = [] %}
    {%- for source in onefold.all_sources(settings) %}
        {%- set stage = onefold._stage_long_table if source.layout == 'identifiers' else onefold._stage_table %}
        {%- do staged.append(dict(stage(source, onefold.source_inputs(source, shapes)), source=source)) %}
    {%- endfor %}

    {%- set all_types = onefold.attribute_types() %}
    {%- set keeps = {'record_sequence': ['integer', 'fraction', 'date', 'timestamp', 'instant']} %}
    {%- for name, type in settings.attribute_types.items() %}
        {%- do keeps.update({name: all_types[type].keeps}) %}
    {%- endfor %}
    {%- set types = {} %}
    {%- for name in keeps %}
        {%- set given = [] %}
        {%- for each in staged if name in each.inputs %}
            {%- do given.append(each.inputs[name].type) %}
        {%- endfor %}
        {%- do types.update({name: onefold.common_type(given, keeps[name])}) %}
    {%- endfor %}

    {%- for each in staged or [{'inputs': {}, 'rows': 'where false'}] %}
    {{ 'union all' if not loop.first }}
    select
        cast({{ onefold.literal(each.source.entity_type) if each.source else 'null' }} as string) as entity_type,
        cast({{ onefold.literal(each.source.name) if each.source else 'null' }} as string) as source_name,
        cast({{ each.key or 'null' }} as string) as record_key,
        cast({{ each.former_key or 'null' }} as string) as _onefold_former_key,
        {{ onefold.as_utc(each.updated_at.sql, each.updated_at.type.family) if each.updated_at else onefold.as_utc('null', 'timestamp') }} as record_updated_at,
        cast({{ each.reported_by or 'null' }} as {{ onefold.array_type('string') }}) as reported_by,
        cast({{ each.unknown_identifiers or 'null' }} as {{ onefold.array_type(onefold.struct_type('attribute string, value string, reason string')) }}) as unknown_identifiers
        {%- for name, type in types.items() %},
        {%- set attribute = settings.entity_types[each.source.entity_type].attributes.get(name, {}) if each.source else {} %}
        {{ onefold.as_type(each.inputs.get(name), type, attribute.get('decimal_mark')) }} as {{ onefold.quoted(name) }}
        {%- endfor %}
    {{ each.rows }}
    {%- endfor %}
{% endmacro %}


{% macro _stage_table(source, inputs) %}
    {% set columns = {'record_sequence': inputs.sequence} if 'sequence' in inputs else {} %}
    {% for name in source.attributes %}
        {% do columns.update({name: inputs['columns.' ~ name]}) %}
    {% endfor %}

    {{ return({
        'key': onefold._key_text(source, 'key', inputs),
        'former_key': onefold._key_text(source, 'former_key', inputs),
        'updated_at': inputs.get('updated_at'),
        'inputs': columns,
        'rows': 'from ' ~ onefold._filtered_rows(source),
    }) }}
{% endmacro %}


{#- Escaping the separator keeps ("a|b", "c") apart from ("a", "b|c"). -#}
{% macro _key_text(source, setting, inputs) %}
    {% set parts = [] %}
    {% for _ in source[setting] or [] %}
        {% set text = onefold.input_text(inputs[setting ~ '.' ~ loop.index0]) %}
        {% do parts.append(text if loop.length == 1 else dbt.replace(
            dbt.replace(text, onefold.literal('\\'), onefold.literal('\\\\')), "'|'", onefold.literal('\\|')
        )) %}
    {% endfor %}
    {{ return(parts | join(" || '|' || ")) }}
{% endmacro %}


{#- The rows of one edge_id become one event, with an array for each attribute. -#}
{% macro _stage_long_table(source, inputs) %}
    {% set columns = {} %}
    {% for name in source.attributes %}
        {% do columns.update({name: {
            'sql': onefold._sorted_values('identifier_value', 'identifier_type = ' ~ onefold.literal(name)),
            'type': {'is_array': true, 'family': 'text'},
        }}) %}
    {% endfor %}
    {% if 'sequence' in inputs %}
        {% do columns.update({'record_sequence': dict(inputs.sequence, sql='min(row_sequence)')}) %}
    {% endif %}

    {% set rows -%}
    from (
        select
            {%- for name in source.columns %}
            {{ onefold.input_text(inputs['columns.' ~ name]) }} as {{ onefold.quoted(name) }},
            {%- endfor %}
            cast({{ onefold._key_text(source, 'former_key', inputs) or 'null' }} as string) as row_former_key,
            {{ inputs.updated_at.sql if 'updated_at' in inputs else 'null' }} as row_updated_at,
            {{ inputs.sequence.sql if 'sequence' in inputs else 'null' }} as row_sequence
        from {{ onefold._filtered_rows(source) }}
    ) as identifiers
    where {{ onefold.latest_type_name('identifiers.entity_type', onefold.name_history().entity_types) }} = {{ onefold.literal(source.entity_type) }}
    group by edge_id
    {%- endset %}

    {{ return({
        'key': 'edge_id',
        'former_key': 'min(row_former_key)',
        'updated_at': dict(inputs.updated_at, sql='max(row_updated_at)') if 'updated_at' in inputs else none,
        'reported_by': onefold._sorted_values('source', 'true'),
        'unknown_identifiers': onefold.array_of_rows(
            onefold.struct_of({'attribute': 'identifier_type', 'value': 'identifier_value', 'reason': "'unknown_attribute'"}),
            'not ' ~ onefold.is_among('identifier_type', source.attributes),
        ),
        'inputs': columns,
        'rows': rows,
    }) }}
{% endmacro %}


{% macro _sorted_values(column, condition) -%}
    array_sort({{ onefold.array_of_rows('distinct ' ~ column, column ~ ' is not null and ' ~ condition) }})
{%- endmacro %}


{#- A spreadsheet saves an empty row as bare separators, which dbt loads as nulls. -#}
{% macro _filtered_rows(source) -%}
    {%- set relation = onefold.relation_of(source.relation) -%}
    (select * from {{ relation }} {{ onefold.source_filter(source) }}) as source_rows
    {%- for column in (onefold.describe(relation.render()) if onefold.seed_of(source.relation) else []) %}
    {{ 'where' if loop.first else 'or' }} {{ onefold.quoted(column) }} is not null
    {%- endfor %}
{%- endmacro %}
