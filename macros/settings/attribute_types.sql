{#- Written by `make attribute-types` from src/onefold/attributes. -#}
{% macro attribute_types() %}
    {{ return({
        "address": {"options": [], "has_edges": false, "compared_as": "string", "keeps": []},
        "birth_date": {"options": ["format"], "has_edges": false, "compared_as": "datetime", "keeps": ["date", "timestamp", "instant"]},
        "category": {"options": [], "has_edges": false, "compared_as": "string", "keeps": ["integer", "boolean"]},
        "coordinates": {"options": [], "has_edges": false, "compared_as": "string", "keeps": []},
        "datetime": {"options": ["format"], "has_edges": false, "compared_as": "datetime", "keeps": ["date", "timestamp", "instant"]},
        "domain": {"options": [], "has_edges": true, "compared_as": "string", "keeps": []},
        "email": {"options": [], "has_edges": true, "compared_as": "string", "keeps": []},
        "family_name": {"options": [], "has_edges": false, "compared_as": "string", "keeps": []},
        "given_name": {"options": [], "has_edges": false, "compared_as": "string", "keeps": []},
        "identifier": {"options": [], "has_edges": true, "compared_as": "string", "keeps": ["integer"]},
        "locality": {"options": [], "has_edges": false, "compared_as": "string", "keeps": []},
        "number": {"options": ["decimal_mark"], "has_edges": false, "compared_as": "number", "keeps": ["integer", "fraction"]},
        "organization_name": {"options": [], "has_edges": false, "compared_as": "string", "keeps": []},
        "person_name": {"options": [], "has_edges": false, "compared_as": "string", "keeps": []},
        "phone": {"options": ["region"], "has_edges": true, "compared_as": "string", "keeps": []},
        "postcode": {"options": [], "has_edges": false, "compared_as": "string", "keeps": []},
        "text": {"options": [], "has_edges": false, "compared_as": "string", "keeps": []},
    }) }}
{% endmacro %}
