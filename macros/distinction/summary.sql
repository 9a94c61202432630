{% macro distinguished_entity_types() %}
    {{ return(onefold.settings().entity_types.values() | selectattr('distinction_field') | list) }}
{% endmacro %}


{#- One entity type's row of onefold__distinction_anomalies, if it has an anomaly. -#}
{% macro distinction_summary(entity_type, anomalies, observations, cleaned_records, clusters) %}
    {%- set fields, descriptions, comparable = [entity_type.distinction_field], [], [] %}
    {%- for name, least in entity_type.resolvers[entity_type.final_resolver].matchers.items() %}
        {%- set matcher = entity_type.matchers[name] %}
        {%- set conditions = ['true'] %}
        {%- for field in matcher.get('target_fields', []) %}
            {%- do fields.append(field.field_name) %}
            {%- if field.match_type == 'exact' %}
                {%- do conditions.append(onefold.array_size('cleaned.' ~ onefold.cleaned(field.field_name)) ~ ' > 0') %}
            {%- endif %}
        {%- endfor %}
        {%- do fields.extend(matcher.get('attributes', [])) %}
        {%- do fields.append('record_id') if matcher.kind == 'external' %}
        {%- do comparable.append(conditions | join(' and ')) %}
        {%- do descriptions.append(onefold.describe_matcher(matcher, least)) %}
    {%- endfor %}
    {%- set name = onefold.literal(entity_type.name) %}

    select
        {{ name }} as entity_type,
        {{ onefold.literal(entity_type.distinction_field) }} as distinction_field,
        record_count,
        entity_count,
        anomaly_count,
        {{ onefold.distinction_message(
            'record_count', 'entity_count', 'anomaly_count', descriptions | join('; '), entity_type.distinction_field
        ) }} as message
    from (
        select count(distinct cluster_id) as anomaly_count
        from {{ anomalies }}
        where entity_type = {{ name }}
    )
    cross join (
        select count(*) as record_count, count(distinct cluster_id) as entity_count
        from (
            select min(clusters.cluster_id) as cluster_id
            from {{ observations }} as observations
            inner join {{ cleaned_records }} as cleaned using (record_id)
            inner join {{ clusters }} as clusters using (record_id)
            where clusters.is_final and observations.entity_type = {{ name }} and ({{ comparable | join(' or ') }})
            group by
                {%- for field in fields | unique %}
                observations.{{ onefold.quoted(field) }}{{ ',' if not loop.last }}
                {%- endfor %}
        )
    )
    where anomaly_count > 0
{% endmacro %}
