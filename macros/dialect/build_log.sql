{#- DuckDB keeps the build log in a table, and writes an entry in the transaction that replaces its model.

    Spark has no transactions, and two appends to one Parquet table can break each other. There
    an entry is a property of its model's table or view, and so is gone when that is replaced. -#}

{% macro default__read_build_log(deferred) %}
    {% set entries, table = [], load_relation(onefold.build_log_table(deferred)) %}
    {% for row in (run_query('select entry from ' ~ table) if table else []) %}
        {% do entries.append(fromjson(row.entry)) %}
    {% endfor %}
    {{ return(entries) }}
{% endmacro %}

{% macro spark__read_build_log(deferred) %}
    {% set entries = [] %}
    {% for relation in onefold.built_relations(deferred) %}
        {% for key, value in run_query('show tblproperties ' ~ relation) if key == 'onefold.build' %}
            {% do entries.append(fromjson(value)) %}
        {% endfor %}
    {% endfor %}
    {{ return(entries) }}
{% endmacro %}


{#- Until the first model has created the table, an entry lasts only for the command. -#}
{% macro default__write_log_entry(entry) %}
    {% set table = onefold.build_log_table() %}
    {% set exists = load_relation(table) is not none %}
    {% if exists or entry.stage == 'stg_onefold__source_shapes' %}
        {% call onefold.writing_to(table) %}
            {% do onefold.create_empty_table(table, {'stage': 'string', 'entry': 'string'}) if not exists %}
            {% do adapter.execute("delete from {0} where stage = '{1}'; insert into {0} values ('{1}', '{2}')".format(table, entry.stage, tojson(entry)), auto_begin=true) %}
        {% endcall %}
    {% endif %}
{% endmacro %}

{% macro spark__write_log_entry(entry) %}
    {% set type = 'view' if onefold.is_view(entry.stage) else 'table' %}
    {% do adapter.execute("alter {} {} set tblproperties ('onefold.build' = '{}')".format(type, this, tojson(entry))) %}
{% endmacro %}


{% macro default__clear_build_log() %}
    {% do onefold.drop_table(onefold.build_log_table()) %}
{% endmacro %}

{% macro spark__clear_build_log() %}
    {% for relation in onefold.built_relations() %}
        {% do adapter.execute("alter {} {} unset tblproperties if exists ('onefold.build')".format(relation.type, relation)) %}
    {% endfor %}
{% endmacro %}
