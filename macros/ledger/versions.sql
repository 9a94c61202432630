{#- Texts that change whenever an input of a published table does. -#}

{% macro ledger_version(ledger) %}
    {{ return(onefold.last_commit(ledger).get('checksum') if onefold.is_building()) }}
{% endmacro %}


{#- For a table made from the entities, the scores and the judgements. -#}
{% macro scored_entities_version() %}
    {{ return(onefold.ledger_version(ref('onefold__ledger').render()) ~ ' ' ~ onefold.version_of({
        ref('int_onefold__scores'): [
            'matcher', 'left_id', 'right_id', 'score', 'weight_bits', 'decision', 'levels', 'is_possibly_related',
        ],
        ref('onefold__judgements'): ['left_id', 'right_id', 'verdict', 'relation', 'reason', 'author'],
    })) }}
{% endmacro %}


{#- "inputs" maps each relation or subquery to the columns that matter. -#}
{% macro version_of(inputs) %}
    {% set hashes = [] %}
    {% for rows, columns in inputs.items() %}
        {% do hashes.append('(select ' ~ onefold.rows_hash(columns) ~ ' from ' ~ rows ~ ') as input_' ~ loop.index) %}
    {% endfor %}
    {{ return(run_query('select ' ~ hashes | join(', '))[0] | join(' ') if onefold.is_building()) }}
{% endmacro %}
