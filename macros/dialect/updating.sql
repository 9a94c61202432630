{#- Replaces a table's rows by those of "changes" with the same key. A change only removes
    its row if it is null in the first of the table's other columns. -#}
{% macro apply_changes(table, key, changes) %}
    {% set names = onefold.describe(table) | list %}
    {% set never_null = onefold.quoted(names | reject('eq', key) | first) %}
    {% set new_rows = 'select ' ~ onefold.all_quoted(names) | join(', ') ~ ' from ' ~ changes ~ ' where ' ~ never_null ~ ' is not null' %}
    {% do adapter.dispatch('apply_changes', 'onefold')(table, key, changes, new_rows) %}
{% endmacro %}

{% macro default__apply_changes(table, key, changes, new_rows) %}
    {% call onefold.writing_to(table) %}
        {% do onefold.run_statements('apply_changes', [
            'delete from {0} where {1} in (select {1} from {2})'.format(table, key, changes), 'insert into ' ~ table ~ ' ' ~ new_rows,
        ]) %}
    {% endcall %}
{% endmacro %}

{#- Parquet has no deletes, so the other rows are copied. A join with "using" would move the key to the front. -#}
{% macro spark__apply_changes(table, key, changes, new_rows) %}
    {% set kept = 'select kept.* from {0} as kept anti join {2} as changes on kept.{1} = changes.{1}'.format(table, key, changes) %}
    {% do onefold.store_table(table, kept ~ ' union all ' ~ new_rows) %}
{% endmacro %}
