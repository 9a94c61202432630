{#- Prints what the last build resolved: dbt run-operation onefold.summary -#}
{% macro summary() %}
    {% set sizes %}
        (
            select entity_type, entity_id, count(*) as records, count(distinct source_name) as sources
            from {{ ref('onefold__crosswalk') }}
            where entity_id is not null
            group by entity_type, entity_id
        )
    {% endset %}
    {% do onefold._print_rows(
        '{}: {:,} records became {:,} entities. {:,} span several sources, and the largest has {:,} records.',
        'select entity_type, cast(sum(records) as bigint) as records, count(*) as entities,
            count(*) filter (where sources > 1) as spanning, max(records) as largest
        from ' ~ sizes ~ ' group by entity_type',
    ) %}
    {% do onefold._print_examples(sizes) %}
    {% do onefold._print_rows(
        'Filtered {} {}: it has {:,} connections.',
        'select identifier_type, identifier_value, unique_connections from ' ~ ref('int_onefold__filtered_identifiers'),
    ) %}
    {% do onefold._print_rows(
        'Ignored {:,} {} value(s) of {}, such as "{}".',
        'select cast(sum(record_count) as bigint) as records, reason, attribute, max_by(value, record_count) as example
        from ' ~ ref('onefold__rejected_values') ~ ' group by attribute, reason',
    ) %}
{% endmacro %}


{% macro _print_rows(sentence, query) %}
    {% for row in run_query(query ~ ' order by all limit 20') %}
        {% do print(sentence.format(*row)) %}
    {% endfor %}
{% endmacro %}


{#- For each entity type, the golden record that spans the most sources. -#}
{% macro _print_examples(sizes) %}
    {% set query %}
        with examples as (
            select entity_id, records
            from (
                select *, row_number() over (partition by entity_type order by sources desc, records desc, entity_id) as place
                from {{ sizes }}
                where records > 1
            )
            where place = 1
        )

        select entity_type, records, attribute, value, source_name
        from {{ ref('onefold__golden_values') }}
        inner join examples using (entity_id)
        order by attribute
    {% endset %}
    {% for name, rows in run_query(query).rows | groupby('entity_type') %}
        {% set private = onefold.settings().entity_types[name].attributes.values() | selectattr('local_only') | map(attribute='name') | list %}
        {% set values = [] %}
        {% for row in rows if row.attribute not in private %}
            {% do values.append('{} "{}" ({})'.format(row.attribute, row.value, row.source_name or 'average')) %}
        {% endfor %}
        {% do print('One {}, from {:,} records: {}.'.format(name, rows[0].records, values | join(', '))) %}
    {% endfor %}
{% endmacro %}
