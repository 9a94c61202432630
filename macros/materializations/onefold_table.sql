{#- A table that takes fewer statements than dbt's own, and leaves its hashes uncompressed.
    A SQL model cannot read its own last table, which is replaced before the query runs. -#}
{% materialization onefold_table, adapter='duckdb', supported_languages=['sql', 'python'] %}
    {% set table = this.incorporate(type='table') %}
    {% do onefold.begin_build() %}
    {% if model.language == 'sql' %}
        {% do onefold.replace_table(table, compiled_code) %}
    {% else %}
        {#- Python writes outside the transaction, and may be reading the old table. -#}
        {% set draft = make_intermediate_relation(table) %}
        {% call statement('main', language='python') -%}
            {{ compiled_code }}{{ onefold.python_table_writer(draft) }}
        {%- endcall %}
        {% do onefold.drop_if_other_type(table) %}
        {% call statement('swap') %}
            drop table if exists {{ table }};
            alter table {{ draft }} rename to {{ onefold.quoted(table.identifier) }}
        {% endcall %}
    {% endif %}
    {{ return(onefold.finish_build(table)) }}
{% endmaterialization %}
