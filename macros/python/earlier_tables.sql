{#- The library's Earlier, as Python: what the current model may reuse. -#}
{% macro earlier_tables() %}
    {% set last = load_relation(this) if execute and not should_full_refresh() %}
    {% set tables = {
        'result': last if last and last.is_table,
        'fits': onefold.history_table('fit'),
    } if execute else {} %}
    {% set is_refit_wanted = onefold.conform(var('onefold_refit', false), {'is': 'boolean'}, 'onefold_refit') %}
    {% set arguments = ['is_refit_wanted=' ~ is_refit_wanted, 'renamed=' ~ onefold.name_history().renamed] %}
    {% for name, table in tables.items() %}
        {% do arguments.append(name ~ '=' ~ (tojson(table | string) if table else none)) %}
    {% endfor %}
    {{ return('Earlier(' ~ arguments | join(', ') ~ ')') }}
{% endmacro %}
