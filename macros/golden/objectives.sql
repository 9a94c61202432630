{#- What each objective takes an entity to be. It needs an attribute for each entry of
    "needs", of one of the listed types. The learned matcher gets the types in "compares",
    and the first of those in "one_of" that there is.

    Where little but a place is compared, a postcode and a town together would teach
    the matcher that neighbours are one entity. -#}
{% macro objectives() %}
    {% set names = ['person_name', 'given_name', 'family_name'] %}
    {% set areas = ['postcode', 'locality', 'coordinates'] %}
    {% set places = ['address'] + areas %}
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
            'compares': ['family_name', 'address'],
            'one_of': areas,
        },
        'family': {
            'needs': [['family_name'], ['address', 'phone']],
            'compares': ['family_name', 'address', 'phone'],
            'one_of': areas,
        },
        'organization': {
            'needs': [['organization_name']],
            'compares': ['organization_name', 'domain', 'identifier', 'email', 'phone'],
        },
        'division': {
            'needs': [['organization_name'], ['address']],
            'compares': ['organization_name', 'address', 'phone'],
            'one_of': areas,
        },
        'address': {
            'needs': [['address']],
            'compares': ['address'],
            'one_of': areas,
        },
        'fields': {
            'needs': [],
            'compares': onefold.attribute_types() | list,
        },
    }) }}
{% endmacro %}


{#- The attributes of a learned matcher that lists none. -#}
{% macro objective_attributes(entity_type) %}
    {% set objective = onefold.objectives()[entity_type.objective] %}
    {% set present = onefold._sourced_types(entity_type) %}
    {% set types = objective.compares + (objective.get('one_of', []) | select('in', present) | list)[:1] %}
    {{ return(onefold._comparable_attributes(entity_type) | selectattr('type', 'in', types) | map(attribute='name') | list) }}
{% endmacro %}


{% macro _comparable_attributes(entity_type) %}
    {{ return(entity_type.attributes.values()
        | selectattr('match')
        | rejectattr('name', 'in', [entity_type.distinction_field, entity_type.group_key])
        | list) }}
{% endmacro %}


{#- The types of the comparable attributes that some source has. -#}
{% macro _sourced_types(entity_type) %}
    {% set sourced = entity_type.sources.values() | sum(attribute='attributes', start=[]) %}
    {{ return(onefold._comparable_attributes(entity_type) | selectattr('name', 'in', sourced) | map(attribute='type') | list) }}
{% endmacro %}


{% macro check_objective(entity_type, path) %}
    {% set present = onefold._sourced_types(entity_type) %}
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
