{#- Written by `make attribute-types` from src/onefold/attributes. -#}
{% macro attribute_types() %}
    {{ return({
        "address": {"options": ["abbreviations"], "has_edges": false, "compared_as": "string", "keeps": []},
        "birth_date": {"options": ["format"], "has_edges": false, "compared_as": "datetime", "keeps": ["date", "timestamp", "instant"]},
        "category": {"options": [], "has_edges": false, "compared_as": "string", "keeps": ["integer", "boolean"]},
        "coordinates": {"options": [], "has_edges": false, "compared_as": "string", "keeps": []},
        "datetime": {"options": ["format"], "has_edges": false, "compared_as": "datetime", "keeps": ["date", "timestamp", "instant"]},
        "domain": {"options": [], "has_edges": true, "compared_as": "string", "keeps": []},
        "email": {"options": [], "has_edges": true, "compared_as": "string", "keeps": []},
        "family_name": {"options": [], "has_edges": false, "compared_as": "string", "keeps": []},
        "given_name": {"options": ["nicknames"], "has_edges": false, "compared_as": "string", "keeps": []},
        "identifier": {"options": [], "has_edges": true, "compared_as": "string", "keeps": ["integer"]},
        "locality": {"options": ["abbreviations"], "has_edges": false, "compared_as": "string", "keeps": []},
        "number": {"options": ["decimal_mark"], "has_edges": false, "compared_as": "number", "keeps": ["integer", "fraction"]},
        "organization_name": {"options": ["abbreviations", "legal_forms"], "has_edges": false, "compared_as": "string", "keeps": []},
        "person_name": {"options": ["nicknames"], "has_edges": false, "compared_as": "string", "keeps": []},
        "phone": {"options": ["region", "default_region"], "has_edges": true, "compared_as": "string", "keeps": []},
        "postcode": {"options": [], "has_edges": false, "compared_as": "string", "keeps": []},
        "tax_id": {"options": [], "has_edges": true, "compared_as": "string", "keeps": ["integer"]},
        "text": {"options": [], "has_edges": false, "compared_as": "string", "keeps": []},
    }) }}
{% endmacro %}
