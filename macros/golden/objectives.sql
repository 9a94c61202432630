{#- What each objective takes an entity to be. It needs an attribute for each entry of
    "needs", of one of the listed types. The learned matcher gets the types in "compares". -#}
{% macro objectives() %}
    {% set names = ['person_name', 'given_name', 'family_name'] %}
    {% set places = ['address', 'postcode', 'locality', 'coordinates'] %}
    {% set given_name, family_name = ['person_name', 'given_name'], ['person_name', 'family_name'] %}
    {{ return({
        'person_name': {
            'needs': [given_name, family_name],
            'compares': names,
        },
        'individual': {
            'needs': [given_name, family_name, ['birth_date', 'datetime', 'identifier']],
            'compares': names + ['birth_date', 'datetime', 'identifier', 'email', 'phone', 'category'] + places,
        },
        'contact': {
            'needs': [given_name, family_name, ['organization_name'], ['address']],
            'compares': names + ['organization_name', 'domain', 'email', 'phone'] + places,
        },
        'resident': {
            'needs': [given_name, family_name, ['address']],
            'compares': names + places,
        },
        'household': {
            'needs': [['family_name'], ['address']],
            'compares': ['family_name'] + places,
        },
        'family': {
            'needs': [['family_name'], ['address', 'phone']],
            'compares': ['family_name', 'phone'] + places,
        },
        'organization': {
            'needs': [['organization_name']],
            'compares': ['organization_name', 'domain', 'identifier', 'email', 'phone'],
        },
        'division': {
            'needs': [['organization_name'], ['address']],
            'compares': ['organization_name', 'phone'] + places,
        },
        'address': {
            'needs': [['address']],
            'compares': places,
        },
        'fields': {
            'needs': [],
            'compares': onefold.attribute_types() | list,
        },
    }) }}
{% endmacro %}


{#- The attributes of a learned matcher that lists none. -#}
{% macro objective_attributes(entity_type) %}
    {% set compared = onefold.objectives()[entity_type.objective].compares %}
    {{ return(entity_type.attributes.values()
        | selectattr('match')
        | selectattr('type', 'in', compared)
        | map(attribute='name')
        | reject('in', [entity_type.distinction_field, entity_type.group_key])
        | list) }}
{% endmacro %}


{% macro check_objective(entity_type, path) %}
    {% set sourced = entity_type.sources.values() | sum(attribute='attributes', start=[]) %}
    {% set present = [] %}
    {% for name in onefold.objective_attributes(entity_type) if name in sourced %}
        {% do present.append(entity_type.attributes[name].type) %}
    {% endfor %}

    {% set missing = [] %}
    {% for types in onefold.objectives()[entity_type.objective].needs if not types | select('in', present) | list %}
        {% do missing.append('an attribute of type ' ~ types | join(' or ')) %}
    {% endfor %}
    {% if missing %}
        {% do onefold.refuse(
            path ~ '.objective',
            entity_type.objective ~ ' needs ' ~ missing | join(', and ') ~ '. Add what is missing, or choose another objective.'
            ~ ' An attribute counts if a source has it, and it is not match: false, the group_key or the distinction_field.'
        ) %}
    {% endif %}
{% endmacro %}
