{#- Every setting, with its type and its default. conform() explains the notation. -#}
{% macro settings_schema() %}
    {% set text = {'is': 'text'} %}
    {% set names = {'is': 'list', 'of': text} %}
    {% set values = {'is': 'list', 'of': {'is': 'value'}, 'default': []} %}
    {% set off = {'is': 'boolean', 'default': false} %}
    {% set count = {'is': 'integer', 'least': 0} %}
    {% set share = {'is': 'number', 'least': 0, 'most': 1} %}
    {% set amount = {'is': 'number', 'least': 0} %}
    {% set format = dict(
        text,
        like='(?s)(?!.*(%[^%]).*\\1)(?=.*%[Yy])(?=.*%[mbBj])([^%]|%[aAbBdfHIjmMpSyYzZ%])*',
        described="a strptime format with a year, a month and no code twice, such as '%d/%m/%Y'",
    ) %}

    {% set synonyms = {'is': 'named', 'of': names} %}
    {% set options = {
        'region': text,
        'default_region': text,
        'format': format,
        'decimal_mark': {'is': 'choice', 'of': ['.', ',']},
        'nicknames': synonyms,
        'abbreviations': synonyms,
        'legal_forms': dict(synonyms, names_suffice=true),
    } %}
    {% set options_by_type = {} %}
    {% for name, type in onefold.attribute_types().items() if type.options %}
        {% do options_by_type.update({name: dict(options.items() | selectattr(0, 'in', type.options))}) %}
    {% endfor %}

    {% set attribute = {
        'is': 'mapping',
        'shorthand': 'type',
        'has': {
            'type': {'is': 'choice', 'of': onefold.attribute_types() | list, 'required': true},
            'unique': off,
            'limit': dict(count, least=1),
            'match': {'is': 'boolean', 'default': true},
            'local_only': off,
            'exclude': values,
            'allow': values,
            'edge_quality': {'is': 'mapping', 'has': {
                'critical_threshold': count,
                'critical_autofilter': {'is': 'boolean'},
                'error_threshold': count,
                'error_autofilter': {'is': 'boolean'},
                'warning_threshold': count,
                'allow': values,
            }},
        },
        'by': 'type',
        'also_has': options_by_type,
    } %}

    {% set source = {
        'is': 'mapping',
        'has': {
            'relation': dict(text, required=true),
            'layout': {'is': 'choice', 'of': ['records', 'identifiers'], 'default': 'records'},
            'attributes': names,
            'columns': {'is': 'named', 'of': text, 'default': {}},
            'filter': text,
            'updated_at': text,
            'sequence': text,
            'duplicate_free': off,
            'events': off,
            'role': {'is': 'choice', 'of': ['member', 'lookup'], 'default': 'member'},
            'formerly': text,
            'former_key': names,
        },
        'by': 'layout',
        'also_has': {'records': {'key': dict(names, required=true)}},
    } %}

    {% set target_field = {
        'is': 'mapping',
        'shorthand': 'field_name',
        'has': {
            'field_name': dict(text, required=true),
            'match_type': {'is': 'choice', 'of': onefold.match_types() | list},
            'weight': dict(amount, default=1.0),
            'on_missing': {'is': 'choice', 'of': ['zero', 'skip'], 'default': 'zero'},
            'pair_substrings': off,
            'pair_homophones': off,
            'consider_term_frequency': off,
            'offset': dict(amount, default=0),
            'offset_seconds': dict(amount, default=0, most=10**12),
            'granularity': {'is': 'choice', 'of': ['Day', 'Week', 'Month', 'Year']},
        },
    } %}

    {% set matcher = {
        'is': 'mapping',
        'shorthand': 'kind',
        'has': {
            'kind': {'is': 'choice', 'of': ['learned', 'identifiers', 'composite', 'external'], 'required': true},
            'sources': names,
            'left': names,
            'right': names,
            'through': text,
        },
        'by': 'kind',
        'also_has': {
            'learned': {'attributes': names, 'blocking_keys': {'is': 'list', 'of': names, 'default': []}},
            'identifiers': {'attributes': names},
            'external': {'relation': dict(text, required=true), 'threshold': dict(share, default=0.5)},
            'composite': {
                'target_fields': {'is': 'list', 'of': target_field, 'required': true},
                'composite_match_threshold': dict(share, default=0.7),
                'max_block_pairs': dict(count, default=50 * 10**9),
                'max_block_matches': dict(count, default=20 * 10**6),
            },
        },
    } %}

    {% set resolver = {
        'is': 'mapping',
        'shorthand': 'kind',
        'has': {
            'kind': {'is': 'choice', 'of': ['consensus', 'components'], 'default': 'consensus'},
            'matchers': {'is': 'named', 'of': share, 'names_suffice': true},
        },
    } %}

    {% set entity_type = {
        'is': 'mapping',
        'has': {
            'attributes': {'is': 'named', 'of': attribute, 'required': true},
            'sources': {'is': 'named', 'of': source, 'required': true},
            'matchers': {'is': 'named', 'of': matcher, 'default': {'auto': 'learned'}},
            'resolvers': {'is': 'named', 'of': resolver, 'default': {'final': {}}},
            'formerly': text,
            'group_key': text,
            'distinction_field': text,
            'objective': {'is': 'choice', 'of': onefold.objectives() | list, 'default': 'fields'},
            'survivorship': onefold.survivorship_schema(),
        },
    } %}

    {{ return({
        'is': 'mapping',
        'has': {
            'entity_types': {'is': 'named', 'of': entity_type, 'default': {}},
            'judgements': text,
            'labels': text,
            'overrides': text,
            'max_changed_share': dict(share, default=0.2),
            'shard_size': dict(count, least=100),
            'edge_quality': {'is': 'mapping', 'default': {}, 'has': {
                'critical_threshold': dict(count, default=50),
                'critical_autofilter': off,
                'error_threshold': dict(count, default=20),
                'error_autofilter': off,
                'warning_threshold': dict(count, default=10),
            }},
        },
    }) }}
{% endmacro %}


{#- The kinds of field that each match type suits, and its options. Defaults come first. -#}
{% macro match_types() %}
    {{ return({
        'fuzzy': {'suits': ['string'], 'options': ['pair_substrings', 'pair_homophones', 'consider_term_frequency']},
        'absolute': {'suits': ['number'], 'options': ['offset']},
        'relative': {'suits': ['number'], 'options': ['offset']},
        'offset': {'suits': ['datetime'], 'options': ['offset_seconds']},
        'granularity': {'suits': ['datetime'], 'options': ['granularity']},
        'exact': {'suits': ['string', 'number', 'datetime'], 'options': []},
    }) }}
{% endmacro %}
