{#- DuckDB keeps the stamps in a table, and writes each in the transaction that replaces its stage.

    Spark has no transactions, and two appends to one Parquet table can break each other. There
    a stamp is a property of its stage's table or view, and so is gone when that is replaced. -#}

{#- Each stage's last stamp on all rows, and its last on some. -#}
{% macro read_stamps(deferred=false) %}
    {{ return(adapter.dispatch('read_stamps', 'onefold')(deferred) if onefold.stamps_table(deferred) else []) }}
{% endmacro %}

{% macro default__read_stamps(deferred) %}
    {% set stamps, table = [], load_relation(onefold.stamps_table(deferred)) %}
    {% set query %}
        select * from {{ table }}
        qualify row_number() over (partition by stage, is_partial order by build_order desc) = 1
    {% endset %}
    {% for row in (run_query(query) if table else []) %}
        {% do stamps.append(dict(row.dict(), build_order=row.build_order | int)) %}
    {% endfor %}
    {{ return(stamps) }}
{% endmacro %}

{% macro spark__read_stamps(deferred) %}
    {% set stamps = [] %}
    {% for relation in onefold._built_stages(deferred) %}
        {% for key, value in run_query('show tblproperties ' ~ relation) if key.startswith('onefold.') %}
            {% do stamps.append(fromjson(value)) %}
        {% endfor %}
    {% endfor %}
    {{ return(stamps) }}
{% endmacro %}


{% macro write_stamp(stamp) %}
    {% do adapter.dispatch('write_stamp', 'onefold')(stamp) %}
{% endmacro %}

{% macro default__write_stamp(stamp) %}
    {% set table, columns = onefold.stamps_table(), {
        'build_order': 'bigint',
        'stage': 'string',
        'is_partial': 'boolean',
        'scoring_digest': 'string',
        'resolving_digest': 'string',
        'code_digest': 'string',
    } %}
    {#- Two threads cannot both create the table. Until the first stage has, a stamp lasts for the command. -#}
    {% if load_relation(table) or stamp.stage == 'stg_onefold__source_shapes' %}
        {% call onefold.writing_to(table) %}
            {% do onefold.create_empty_table(table, columns) if load_relation(table) is none %}
            {% do adapter.execute('insert into ' ~ table ~ onefold.constant_rows(columns, [stamp]), auto_begin=true) %}
        {% endcall %}
    {% endif %}
{% endmacro %}

{% macro spark__write_stamp(stamp) %}
    {% do adapter.execute("alter {} {} set tblproperties ('onefold.{}' = {})".format(
        'view' if onefold.is_view(stamp.stage) else 'table',
        this,
        'partial' if stamp.is_partial else 'whole',
        onefold.literal(tojson(stamp)),
    )) %}
{% endmacro %}


{#- After this, nothing is committed or published until the package is built from the start. -#}
{% macro forget_stamps() %}
    {% do adapter.dispatch('forget_stamps', 'onefold')() %}
{% endmacro %}

{% macro default__forget_stamps() %}
    {% do onefold.drop_table(onefold.stamps_table()) %}
{% endmacro %}

{% macro spark__forget_stamps() %}
    {% for relation in onefold._built_stages() %}
        {% do adapter.execute(
            'alter ' ~ relation.type ~ ' ' ~ relation ~ " unset tblproperties if exists ('onefold.partial', 'onefold.whole')"
        ) %}
    {% endfor %}
{% endmacro %}


{% macro clone_stamps() %}
    {% set original = load_relation(onefold.stamps_table(deferred=true)) %}
    {% do onefold.store_table(onefold.stamps_table(), 'select * from ' ~ original) if original %}
{% endmacro %}


{% macro stamps_table(deferred=false) %}
    {{ return(onefold.table_beside('stg_onefold__source_shapes', 'int_onefold__stamps', deferred)) }}
{% endmacro %}


{% macro _built_stages(deferred=false) %}
    {% set relations = [] %}
    {% for stage in onefold.all_stages() if onefold.table_of(stage, deferred) %}
        {% do relations.append(load_relation(onefold.table_of(stage, deferred))) %}
    {% endfor %}
    {{ return(relations | select | list) }}
{% endmacro %}
