{#- What each objective takes an entity to be. It needs an attribute for each entry of
    "needs", of one of the listed types. The learned matcher gets the types in "compares",
    and the first of those in "one_of" that there is. Two records that differ in a type
    of "must_agree" are never one entity to it.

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
            'needs': [given_name, family_name, ['birth_date', 'datetime', 'identifier', 'tax_id']],
            'compares': names + ['birth_date', 'datetime', 'identifier', 'tax_id', 'email', 'phone', 'category'] + places,
        },
        'contact': {
            'must_agree': ['person_name', 'given_name', 'organization_name'],
            'needs': [given_name, family_name, ['organization_name'], ['address']],
            'compares': names + ['organization_name', 'domain', 'email', 'phone'] + places,
        },
        'resident': {
            'must_agree': ['address'],
            'needs': [given_name, family_name, ['address']],
            'compares': names + places,
        },
        'household': {
            'must_agree': ['family_name', 'address'],
            'needs': [['family_name'], ['address']],
            'compares': ['family_name', 'address'],
            'one_of': areas,
        },
        'family': {
            'must_agree': ['family_name'],
            'needs': [['family_name'], ['address', 'phone']],
            'compares': ['family_name', 'address', 'phone'],
            'one_of': areas,
        },
        'organization': {
            'needs': [['organization_name']],
            'compares': ['organization_name', 'domain', 'identifier', 'tax_id', 'email', 'phone', 'address'],
            'one_of': areas,
        },
        'division': {
            'must_agree': ['organization_name', 'address'],
            'needs': [['organization_name'], ['address']],
            'compares': ['organization_name', 'address', 'phone'],
            'one_of': areas,
        },
        'address': {
            'must_agree': ['address'],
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


{#- Checks an entity type's objective, and adds "must_agree" to its attributes. -#}
{% macro complete_objective(entity_type, path) %}
    {% set objective = onefold.objectives()[entity_type.objective] %}
    {% set present = onefold._sourced_types(entity_type) %}
    {#- Where there is nothing but a place to compare, the entities are addresses. -#}
    {% set is_place = not present | reject('in', ['address', 'postcode', 'locality', 'coordinates']) | list %}
    {% set must_agree = ['address'] if is_place else objective.get('must_agree', []) %}
    {% for attribute in entity_type.attributes.values() %}
        {% do attribute.update({'must_agree': attribute.type in must_agree}) %}
    {% endfor %}

    {% set missing = [] %}
    {% for types in objective.needs if not types | select('in', present) | list %}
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
