{#- Puts a table's finished draft in its place. -#}
{% macro swap_in(table) %}
    {% do adapter.dispatch('swap_in', 'onefold')(table) %}
{% endmacro %}

{% macro default__swap_in(table) %}
    {% do onefold.drop_if_other_type(table) %}
    {% do onefold.run_statements('swap_in', [
        'drop table if exists ' ~ table,
        'alter table ' ~ onefold.draft_of(table) ~ ' rename to ' ~ onefold.quoted(table.identifier),
    ]) %}
{% endmacro %}

{#- With no transactions, the draft first takes a name that says it is whole. If the build
    fails after that, the next one finishes the swap. -#}
{% macro spark__swap_in(table) %}
    {% do onefold._promote_successor(table) if load_relation(onefold.successor_of(table)) %}
    {% do adapter.execute('alter table ' ~ onefold.draft_of(table) ~ ' rename to ' ~ onefold.successor_of(table)) %}
    {% do onefold._promote_successor(table) %}
{% endmacro %}


{#- A table with a location keeps it through a rename, so its rows are copied there instead. -#}
{% macro _promote_successor(table) %}
    {% set successor = onefold.successor_of(table) %}
    {% do onefold.drop_if_other_type(table) %}
    {% do onefold.run_statements('swap_in', ['drop table if exists ' ~ table] + ([
        onefold.table_definition(table, onefold.describe(successor)),
        'insert overwrite ' ~ table ~ ' select * from ' ~ successor,
        'drop table ' ~ successor,
    ] if onefold.storage_config(table).get('location_root') else ['alter table ' ~ successor ~ ' rename to ' ~ table])) %}
    {% do adapter.cache_added(table) %}
    {% do adapter.cache_dropped(successor) %}
{% endmacro %}


{% macro successor_of(table) %}
    {{ return(table.replace_path(identifier=table.identifier ~ '__dbt_next')) }}
{% endmacro %}


{#- Finishes what a failed build left, so that the published tables are back even if a gate stops this one. -#}
{% macro finish_swaps() %}
    {% do adapter.dispatch('finish_swaps', 'onefold')() %}
{% endmacro %}

{% macro default__finish_swaps() %}
{% endmacro %}

{% macro spark__finish_swaps() %}
    {% for stage in onefold.all_stages() if load_relation(onefold.successor_of(onefold.table_of(stage))) %}
        {% do onefold._promote_successor(onefold.table_of(stage)) %}
    {% endfor %}
{% endmacro %}
