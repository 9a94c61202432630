{#- A table that takes fewer statements than dbt's own, and leaves its hashes uncompressed. -#}
{% materialization onefold_table, default, supported_languages=['sql', 'python'] %}
    {% set table = this.incorporate(type='table') %}
    {% do onefold.begin_build() %}
    {% if model.language == 'sql' %}
        {% do onefold.replace_table(table, compiled_code) %}
    {% else %}
        {% call statement('main', language='python') %}{{ onefold.python_drafting(table) }}{% endcall %}
        {% do onefold.swap_in(table) %}
    {% endif %}
    {{ return(onefold.finish_build(table)) }}
{% endmaterialization %}
