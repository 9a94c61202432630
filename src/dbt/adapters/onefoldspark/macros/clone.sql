{#- dbt-spark clones only Delta tables. Any other gets a view, as on warehouses that cannot clone. -#}
{% materialization clone, adapter='onefoldspark' %}
    {{ return(materialization_clone_default()) }}
{% endmaterialization %}


{% macro onefoldspark__can_clone_table() %}
    {{ return(config.get('file_format') == 'delta') }}
{% endmacro %}
