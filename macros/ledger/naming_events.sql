{#- Queries for the rows that record this build's renames and changes of key, to append in turn. -#}
{% macro naming_events(ledger) %}
    {% set history, queries = onefold.name_history(), [] %}
    {% if onefold._former_names_and_keys(history.entity_types) != onefold._former_names_and_keys(onefold.recorded_name_history()) %}
        {% do queries.append('select ' ~ onefold.event_columns(1, "'NAMES_CHANGED'", onefold.literal(tojson(history.entity_types)))) %}
    {% endif %}
    {% do queries.append(onefold._rekeyed_record_events()) if onefold.sources_with('former_key') %}
    {% set rows = [] %}
    {% for query in queries %}
        {% do rows.append(onefold.placed_ledger_rows(ledger, '(' ~ query ~ ')', 'step')) %}
    {% endfor %}
    {% if history.rekeyed %}
        {% do rows.append(onefold.ledger_rows(ledger, '(' ~ onefold._kept_judgement_events(ledger, history.rekeyed) ~ ')')) %}
    {% endif %}
    {{ return(rows) }}
{% endmacro %}


{#- In the order of the keys' hashes, a row's place would tell of its key after it is erased. -#}
{% macro _rekeyed_record_events() %}
    with new_keys as (
        select hashes.*, md5(observations.observation_id) as shuffled
        from ({{ onefold.new_key_hashes(ref('onefold__observations')) }}) as hashes
        inner join {{ ref('onefold__observations') }} as observations on hashes._onefold_id = observations.record_id
    )

    select {{ onefold.event_columns('place', "'RECORD_REKEYED'", 'null', record_id='_onefold_id', link_record_id='_onefold_hash') }}
    from ({{ onefold.numbered_rows('new_keys', 'shuffled', 'left(shuffled, 3)') }})
{% endmacro %}


{% macro _former_names_and_keys(entity_types) %}
    {% set found = [] %}
    {% for entry in entity_types + entity_types | sum(attribute='sources', start=[]) if entry.names[1:] or entry.get('former_keys') %}
        {% do found.append([entry.names, entry.get('former_keys')]) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{% macro _kept_judgement_events(ledger, rekeyed) %}
    select distinct
        {{ onefold.event_columns(
            1,
            "'JUDGEMENT_KEPT'",
            'null',
            record_id='left_id',
            link_record_id='right_id',
            observation_id=onefold.judged_keys_hash(),
        ) }}
    from {{ ref('onefold__judgements') }} as judgements
    {%- for side in ('left', 'right') %}
    semi join ({{ onefold.known_keys(ref('onefold__observations')) }}) as {{ side }}s on judgements.{{ side }}_id = {{ side }}s._onefold_id
    {%- endfor %}
    anti join ({{ onefold.kept_judgements(ledger) }}) as kept on {{ onefold.judged_keys_hash() }} = kept._onefold_hash
    where {{ onefold.is_of_sources(rekeyed, 'left_source') }} or {{ onefold.is_of_sources(rekeyed, 'right_source') }}
{% endmacro %}
