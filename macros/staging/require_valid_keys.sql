{#- Stops the build, before the observations are replaced, if a key is null or repeated. -#}
{% macro require_valid_keys(records) %}
    {% if not onefold.is_building() %}
        {{ return('') }}
    {% endif %}

    {% do onefold._require_distinct(
        'select entity_type, source_name, record_key from ' ~ records,
        'null or repeated keys',
        "A key must identify one row. Add a column to the source's key, or leave these rows out with its filter.",
    ) %}
    {% if onefold.sources_with('former_key') %}
        {% do onefold._require_distinct(
            'select entity_type, source_name, _onefold_former_key as record_key from ' ~ records
            ~ ' where _onefold_former_key is not null and ' ~ onefold.is_of_sources(onefold.sources_with('former_key')),
            'repeated values of former_key',
            "Only one row can continue a record. Make the former_key null for the others.",
        ) %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{% macro _require_distinct(keys, fault, remedy) %}
    {% set query %}
        with bad_keys as (
            select
                entity_type,
                source_name,
                record_key,
                count(*) as row_count,
                count(*) over (partition by entity_type, source_name) as key_count,
                row_number() over (partition by entity_type, source_name order by record_key nulls first) as place
            from ({{ keys }})
            group by entity_type, source_name, record_key
            having record_key is null or count(*) > 1
        )

        select
            entity_type,
            source_name,
            coalesce(chr(39) || record_key || chr(39), 'a null key') || ' (' || row_count || ' row' || case when row_count > 1 then 's)' else ')' end as example,
            key_count
        from bad_keys
        where place <= 5
        order by entity_type, source_name, record_key nulls first
    {% endset %}

    {% set problems = [] %}
    {% for entity_type, of_type in run_query(query).rows | groupby('entity_type') %}
        {% for source_name, rows in of_type | groupby('source_name') %}
            {% do problems.append(
                "Source '" ~ source_name ~ "' of '" ~ entity_type ~ "' has " ~ fault ~ ': '
                ~ rows | join(', ', attribute='example')
                ~ (' and ' ~ (rows[0].key_count - 5) ~ ' more' if rows[0].key_count > 5 else '') ~ '.'
            ) %}
        {% endfor %}
    {% endfor %}
    {% if problems %}
        {% do exceptions.raise_compiler_error('Onefold: ' ~ problems | join('\n') ~ '\n' ~ remedy) %}
    {% endif %}
{% endmacro %}
