{#- The text of a seed's file if the warehouse loads that file itself, and otherwise none. -#}
{% macro seed_file_text(seed) %}
    {{ return(adapter.dispatch('seed_file_text', 'onefold')(seed)) }}
{% endmacro %}

{% macro default__seed_file_text(seed) %}
    {{ return(none) }}
{% endmacro %}

{% macro duckdb__seed_file_text(seed) %}
    {% if not seed.config.get('fast', true) %}
        {{ return(none) }}
    {% endif %}
    {% set path = onefold.literal(adapter.get_seed_file_path(seed)) %}
    {{ return(run_query('select content from read_text(' ~ path ~ ')').rows[0][0]) }}
{% endmacro %}
