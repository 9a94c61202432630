{#- A query for some columns of a relation that a setting names, all as text.
    It has no rows if the setting is absent. Rows that are wholly empty are left out.
    Former names become today's. "entity_type" is that of a table with no such column. -#}
{% macro user_table(call, names, entity_type=none) %}
    {%- if not call %}
        {{ return(onefold.constant_rows({}.fromkeys(names, 'string'), [])) }}
    {%- endif %}
    {%- set relation = onefold.relation_of(call) %}
    {%- set seed = onefold.seed_of(call) %}
    {%- if seed %}
        {%- set keys = names | select('in', ('left_key', 'right_key', 'record_key', 'value')) | list %}
        {%- do onefold.require_intact_seed(seed, onefold.describe(relation.render()), keys, allows_title=true) %}
    {%- endif %}
    {%- set known = onefold.names_in_settings() %}
    {%- set sheet = onefold.seed_layout(seed, relation, names) if seed %}
    {%- set type = onefold.literal(entity_type) if entity_type else onefold.latest_type_name('entity_type', onefold.name_history().entity_types) %}
    select
        {%- for name in names %}
        {{ type if name == 'entity_type' else onefold.latest_source_name(name, type) if name in known else name }} as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from (
        select
            {%- for name in names %}
            {%- set text = onefold.seed_text(sheet.columns[name]) if seed else 'cast(given.' ~ name ~ ' as string)' %}
            nullif({{ onefold._as_in_settings(text, known[name]) if known.get(name) else text }}, '') as {{ name }}{{ ',' if not loop.last }}
            {%- endfor %}
        from (select * from {{ relation }}) as given
        {{ 'where ' ~ sheet.is_data if seed }}
    )
    where coalesce({{ names | join(', ') }}) is not null
{% endmacro %}


{#- For each column that holds a name from the settings, the names that it may hold, former ones too. -#}
{% macro names_in_settings() %}
    {% set entity_types = onefold.name_history().entity_types %}
    {% set sources = entity_types | sum(attribute='sources', start=[]) | sum(attribute='names', start=[]) %}
    {{ return(dict(
        {}.fromkeys(('source_name', 'left_source', 'right_source'), sources),
        entity_type=entity_types | sum(attribute='names', start=[]),
    )) }}
{% endmacro %}


{#- A name in any letter case and with stray spaces, unless two names differ by no more. -#}
{% macro _as_in_settings(text, names) %}
    {% set distinct_names = names | unique(case_sensitive=true) | list %}
    {% set forms = distinct_names | map('trim') | map('lower') | list %}
    case
        when {{ onefold.is_among(text, distinct_names) }} then {{ text }}
        {%- for name, form in zip(distinct_names, forms) if forms.count(form) == 1 %}
        when lower(trim({{ text }})) = {{ onefold.literal(form) }} then {{ onefold.literal(name) }}
        {%- endfor %}
        else {{ text }}
    end
{% endmacro %}


{% macro is_among(text, options) -%}
    coalesce({{ text }} in (null{% for each in options %}, {{ onefold.literal(each) }}{% endfor %}), false)
{%- endmacro %}
