{#- DuckDB 1.4 would fail in some later model, with an error that does not name the cause.
    Versions 1.5.0 to 1.5.2 now and then lose a query's rows on several threads, and 1.5.3 cannot
    plan some survivorship rules. -#}
{% macro require_supported_engine() %}
    {% do adapter.dispatch('require_supported_engine', 'onefold')() %}
{% endmacro %}

{% macro default__require_supported_engine() %}
    {% set found = run_query('select version()')[0][0] %}
    {% if modules.re.findall('\\d+', found) | map('int') | list < [1, 5, 4] %}
        {% do exceptions.raise_compiler_error(
            'Onefold needs DuckDB 1.5.4 or later, but this is ' ~ found
            ~ '. In dbt\'s environment, run: pip install --upgrade "duckdb>=1.5.4"'
        ) %}
    {% endif %}
{% endmacro %}

{% macro spark__require_supported_engine() %}
{% endmacro %}
