{#- The column of int_onefold__cleaned_records that holds an attribute. -#}
{% macro cleaned(attribute_name) -%}
    {{ onefold.quoted('cleaned__' ~ attribute_name) }}
{%- endmacro %}


{#- One entity type's identifiers, a row for each on each record, with the record's key. -#}
{% macro record_identifiers(entity_type, cleaned_records) %}
    {%- set names = entity_type.attributes.values() | selectattr('has_edges') | map(attribute='name') | list %}
    {%- set has_key = '(not ' ~ onefold.is_event('records') ~ ')' %}
    {%- for name in names + [none] %}
    {{ 'union all' if not loop.first }}
    select
        entity_type,
        record_id,
        {{ onefold.literal(name) if name else "source_name || '_key'" }} as identifier_type,
        {{ onefold.each_element(onefold.cleaned(name)) if name else 'record_key' }} as identifier_value,
        {{ not name }} as is_key,
        coalesce(reported_by, {{ onefold.array_of(['source_name']) }}) as reported_by,
        cast({{ has_key }} as bigint) - 1
        {%- for other in names %} + {{ onefold.array_size(onefold.cleaned(other)) }}{% endfor %} as most_neighbours
    from {{ cleaned_records }} as records
    where entity_type = {{ onefold.literal(entity_type.name) }} {{ 'and ' ~ has_key if not name }}
    {%- endfor %}
{% endmacro %}
