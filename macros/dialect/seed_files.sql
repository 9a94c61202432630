{#- What keeps dbt from loading a seed's file, or none. "column" is a pattern for a name in
    its header. Only a warehouse that reads the file itself can tell. -#}
{% macro seed_file_fault(seed, column) %}
    {{ return(adapter.dispatch('seed_file_fault', 'onefold')(seed, column)) }}
{% endmacro %}

{% macro default__seed_file_fault(seed, column) %}
    {{ return(none) }}
{% endmacro %}

{% macro duckdb__seed_file_fault(seed, column) %}
    {% if not seed.config.get('fast', true) %}
        {{ return(none) }}
    {% endif %}
    {% set delimiter = onefold.literal(seed.config.delimiter) %}
    {% set query %}
        select max(
            case
                when header != '' and not contains(header, {{ delimiter }})
                    then 'has another separator than ' || chr(39) || {{ delimiter }} || chr(39)
                when header != '' and not contains(split_part(content, chr(10), 1), {{ delimiter }})
                    then 'has a title above its header'
            end
        )
        from (
            select content, regexp_extract(content, {{ onefold.literal('(?i).*' ~ column ~ '.*') }}) as header
            from read_text({{ onefold.literal(adapter.get_seed_file_path(seed)) }})
        )
    {% endset %}
    {{ return(run_query(query).rows[0][0]) }}
{% endmacro %}
