{#- Prints what the last build resolved: dbt run-operation onefold.summary -#}
{% macro summary() %}
    {% set entities %}
        with sizes as (
            select entity_type, count(*) as records, count(distinct source_name) as sources
            from {{ ref('onefold__crosswalk') }}
            where entity_id is not null
            group by entity_type, entity_id
        )

        select format(
            '{}: {:,} records became {:,} entities. {:,} span several sources, and the largest has {:,} records.',
            entity_type, cast(sum(records) as bigint), count(*), count(*) filter (where sources > 1), max(records)
        ) as message
        from sizes
        group by entity_type
    {% endset %}

    {% set filtered %}
        select format(
            'Filtered {} {}: it has {:,} connections.', identifier_type, identifier_value, unique_connections
        ) as message
        from {{ ref('int_onefold__filtered_identifiers') }}
    {% endset %}

    {% set rejected %}
        select format(
            'Ignored {:,} {} value(s) of {}, such as "{}".',
            cast(sum(record_count) as bigint), reason, attribute, max_by(value, record_count)
        ) as message
        from {{ ref('onefold__rejected_values') }}
        group by attribute, reason
    {% endset %}

    {% for query in (entities, filtered, rejected) %}
        {% for message in onefold.messages('(' ~ query ~ ')') %}
            {% do print(message) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
