{#- An older engine would fail in some later model, with an error that does not name the cause. -#}
{% macro require_supported_engine() %}
    {% do adapter.dispatch('require_supported_engine', 'onefold')() %}
{% endmacro %}

{% macro default__require_supported_engine() %}
    {% set found = run_query('select version()')[0][0] %}
    {% if modules.re.findall('\\d+', found) | map('int') | list < [1, 5] %}
        {% do exceptions.raise_compiler_error(
            'Onefold needs DuckDB 1.5 or later, but this is ' ~ found
            ~ '. In dbt\'s environment, run: pip install --upgrade "duckdb>=1.5"'
        ) %}
    {% endif %}
{% endmacro %}

{% macro spark__require_supported_engine() %}
{% endmacro %}
