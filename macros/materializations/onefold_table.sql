{#- A table that takes fewer statements than dbt's own, and leaves its hashes uncompressed. -#}
{% materialization onefold_table, adapter='duckdb', supported_languages=['sql', 'python'] %}
    {% set table = this.incorporate(type='table') %}
    {% do onefold.begin_build() %}
    {% if model.language == 'sql' %}
        {% do onefold.replace_table(table, compiled_code) %}
    {% else %}
        {#- dbt runs Python only from a statement in the materialization itself. -#}
        {% set draft = make_intermediate_relation(table) %}
        {% call statement('main', language='python') -%}
            {{ compiled_code }}{{ onefold.python_table_writer(draft) }}
        {%- endcall %}
        {% do onefold.swap_in(draft, table) %}
    {% endif %}
    {{ return(onefold.finish_build(table)) }}
{% endmaterialization %}
