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

    {% set private = [] %}
    {% for entity_type in onefold.settings().entity_types.values() %}
        {% do private.extend(entity_type.attributes.values() | selectattr('local_only') | map(attribute='name')) %}
    {% endfor %}
    {% set examples %}
        with examples as (
            select entity_id, count(*) as records
            from {{ ref('onefold__crosswalk') }}
            where entity_id is not null
            group by entity_type, entity_id
            qualify records > 1 and row_number() over (
                partition by entity_type order by count(distinct source_name) desc, records desc, entity_id
            ) = 1
        )

        select format(
            'One {}, from {:,} records: {}.', entity_type, records,
            string_agg(format('{} "{}" ({})', attribute, value, coalesce(source_name, 'average')), ', ' order by attribute)
        ) as message
        from {{ ref('onefold__golden_values') }}
        inner join examples using (entity_id)
        where attribute not in (''{% for name in private %}, {{ onefold.literal(name) }}{% endfor %})
        group by entity_type, records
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

    {% for query in (entities, examples, filtered, rejected) %}
        {% for message in onefold.messages('(' ~ query ~ ')') %}
            {% do print(message) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
