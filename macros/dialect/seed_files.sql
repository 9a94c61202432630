{#- A seed's file as something to select from, or none unless the warehouse loads that file itself.
    The header is a row like any other. The columns are cell_0 and up, and null past the end of a row. -#}
{% macro seed_file(seed, width) %}
    {{ return(adapter.dispatch('seed_file', 'onefold')(seed, width) if seed.config.get('fast', true) else none) }}
{% endmacro %}

{% macro default__seed_file(seed, width) %}
    {{ return(none) }}
{% endmacro %}

{% macro duckdb__seed_file(seed, width) %}
    read_csv(
        {{ onefold.literal(adapter.get_seed_file_path(seed)) }},
        columns = { {% for place in range(width) %}cell_{{ place }}: 'varchar', {% endfor %} },
        delim = {{ onefold.literal(seed.config.delimiter) }}, quote = '"', escape = '"', nullstr = '\N',
        auto_detect = false, header = false, null_padding = true, strict_mode = false, parallel = false
    )
{% endmacro %}
