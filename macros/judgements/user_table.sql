{#- A query for some columns of a relation that a setting names, all as text.
    It has no rows if the setting is absent. Rows that are wholly empty are left out. -#}
{% macro user_table(call, names) %}
    {%- if not call %}
        {{ return(onefold.constant_rows({}.fromkeys(names, 'string'), [])) }}
    {%- endif %}
    select *
    from (
        select
            {%- for name in names %}
            nullif(cast({{ name }} as string), '') as {{ name }}{{ ',' if not loop.last }}
            {%- endfor %}
        from {{ onefold.relation_of(call) }}
    )
    where coalesce({{ names | join(', ') }}) is not null
{% endmacro %}
