{#- An entity type's groups, with golden fields in place of the names of attributes. -#}
{% macro golden_groups(entity_type, fields) %}
    {% set groups = [] %}
    {% for group in entity_type.survivorship.groups %}
        {% do groups.append({
            'row': group.row,
            'fields': fields | selectattr('name', 'in', group.fields) | list,
            'leader': fields | selectattr('name', 'eq', group.get('leader')) | first | default(none),
        }) %}
    {% endfor %}
    {{ return(groups) }}
{% endmacro %}


{#- An aggregate: a struct of the group's values in the candidate that gives them all, with
    that candidate's number. One that has none of them is never taken. -#}
{% macro surviving_group(group) -%}
    {%- set columns = group.fields | map(attribute='value') | list + ['member_number'] -%}
    {%- set values = onefold.struct_of(dict(zip(columns, columns))) -%}
    {%- set merits = onefold.row_strategies(group.fields) -%}
    {%- set merit = '(' ~ merits[group.row] ~ ')' -%}
    {%- set by_row -%}
        max_by({{ values }}, ({{ merits.most_filled }} > 0, not is_event, {{ merit }} is not null, {{ merit }}, -member_number))
    {%- endset -%}
    {{ 'coalesce(' ~ onefold.best_by_strategy(values, group.leader) ~ ', ' ~ by_row ~ ')' if group.leader else by_row }}
{%- endmacro %}
