{#- An entity type's attributes, each with its column type and its strategy.
    "value" and "cleaned" name its two columns in the candidates. -#}
{% macro golden_fields(entity_type, column_types) %}
    {% set fields = [] %}
    {% for name, attribute in entity_type.attributes.items() %}
        {% do fields.append({
            'name': name,
            'number': loop.index,
            'is_number': attribute.type == 'number',
            'type': column_types[name],
            'rule': entity_type.survivorship.fields.get(name),
            'value': 'value_' ~ loop.index,
            'cleaned': 'cleaned_' ~ loop.index,
        }) %}
    {% endfor %}
    {{ return(fields) }}
{% endmacro %}


{#- A row for each member of an entity, with its values as written and as cleaned.
    Both are null where the value is missing or rejected. -#}
{% macro golden_candidates(entity_type, fields, inputs) %}
    select
        members.entity_id,
        members.member_number,
        members.cluster_size,
        members.source_name,
        members.is_event,
        {{ onefold._is_repeat(entity_type) }} as is_repeat,
        {{ onefold._is_anonymous(entity_type) }} as is_anonymous,
        {%- for field in fields %}
        {%- set cleaned = 'cleaned.' ~ onefold.cleaned(field.name) %}
        {%- set written = 'observations.' ~ onefold.quoted(field.name) %}
        case when {{ onefold.array_size(cleaned) }} > 0 then {{ onefold._accepted_elements(written, field) if field.type.is_array else written }} end as {{ field.value }},
        case when {{ onefold.array_size(cleaned) }} > 0 then {{ cleaned if field.type.is_array else onefold.array_at(cleaned, 0) }} end as {{ field.cleaned }},
        {%- endfor %}
        observations.record_updated_at,
        {{ onefold.candidate_digest() }} as digest
    from {{ inputs.members }} as members
    inner join {{ inputs.observations }} as observations on members.record_id = observations.record_id
    inner join {{ inputs.cleaned_records }} as cleaned on members.record_id = cleaned.record_id
    where members.entity_type = {{ onefold.literal(entity_type.name) }} and members.entity_id is not null
{% endmacro %}


{#- A hash of all that a member brings to its golden record. It reads "members" and "cleaned". -#}
{% macro candidate_digest() -%}
    {%- set columns = ['members.digest', 'cleaned.rejections'] -%}
    {%- for name in onefold.settings().attribute_types -%}
        {%- do columns.append('cleaned.' ~ onefold.cleaned(name)) -%}
    {%- endfor -%}
    {{ onefold.row_hash(columns) }}
{%- endmacro %}


{% macro has_events(entity_type) %}
    {{ return(entity_type.sources.values() | selectattr('events') | list | length > 0) }}
{% endmacro %}


{#- Whether an earlier event of the entity has the same values. -#}
{% macro _is_repeat(entity_type) -%}
    {%- if onefold.has_events(entity_type) -%}
        members.is_event and row_number() over (
            partition by members.entity_id, members.is_event, observations.fingerprint
            order by members.member_number
        ) > 1
    {%- else -%}
        false
    {%- endif -%}
{%- endmacro %}


{#- Whether the member is an event with nothing that says who it was. A login does and a
    cookie does not, and the settings tell them apart: an entity has one login. -#}
{% macro _is_anonymous(entity_type) -%}
    {%- set naming = ['person_name', 'given_name', 'family_name', 'organization_name', 'email', 'phone', 'domain', 'tax_id'] -%}
    members.is_event
    {%- for name, attribute in entity_type.attributes.items()
        if attribute.type in naming or (attribute.type == 'identifier' and (attribute.unique or attribute.limit == 1)) %}
    and {{ onefold.array_size('cleaned.' ~ onefold.cleaned(name)) }} = 0
    {%- endfor %}
{%- endmacro %}


{#- Rejections hold a value as text, and a time in UTC. -#}
{% macro _accepted_elements(array, field) -%}
    {%- set is_instant = field.type.family == 'instant' -%}
    {%- set rejected = onefold.array_map(
        onefold.array_where('cleaned.rejections', "element['attribute'] = " ~ onefold.literal(field.name)),
        "try_cast(element['value'] as " ~ (onefold.utc_type() if is_instant else field.type.name) ~ ')'
    ) -%}
    {%- set element = onefold.as_utc('element', 'instant') if is_instant else 'element' -%}
    {{ onefold.array_where(array, 'element is not null and not array_contains(' ~ rejected ~ ', ' ~ element ~ ')') }}
{%- endmacro %}


{#- The characters of a candidate's value, without the spaces around it. -#}
{% macro golden_length(field) -%}
    {%- set length = 'length(trim(' ~ onefold.as_text('element' if field.type.is_array else field.value, field.type.family) ~ '))' -%}
    {{ onefold.array_fold(onefold.array_map(field.value, length), 'sum') if field.type.is_array else length }}
{%- endmacro %}
