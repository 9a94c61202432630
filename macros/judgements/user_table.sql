{#- A query for some columns of a relation that a setting names, all as text.
    It has no rows if the setting is absent. Rows that are wholly empty are left out. -#}
{% macro user_table(call, names) %}
    {%- if not call %}
        {{ return(onefold.constant_rows({}.fromkeys(names, 'string'), [])) }}
    {%- endif %}
    {%- set relation = onefold.relation_of(call) %}
    {%- set seed = onefold.seed_of(call) %}
    {%- set sheet = onefold.seed_layout(seed, relation, names) if seed %}
    select *
    from (
        select
            {%- for name in names %}
            {%- set text = onefold.seed_text(sheet.columns[name]) if seed else 'cast(given.' ~ name ~ ' as string)' %}
            nullif({{ text }}, '') as {{ name }}{{ ',' if not loop.last }}
            {%- endfor %}
        from (select * from {{ relation }}) as given
        {{ 'where ' ~ sheet.is_data if seed }}
    )
    where coalesce({{ names | join(', ') }}) is not null
{% endmacro %}
