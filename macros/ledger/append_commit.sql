{#- Appends the events of a query as one commit, if there are any. Returns their number. -#}
{% macro append_commit(ledger, events_query) %}
    {% set last = onefold.last_commit(ledger) %}
    {% set summary = {
        'state_checksum': onefold.resolved_state_checksum(),
        'settings_digest': onefold.settings_digests().resolving_digest,
    } %}
    {% if summary.state_checksum == last.get('state_checksum') %}
        {{ return(0) }}
    {% endif %}

    {% do onefold.require_undamaged(ledger) %}
    {% set events = make_temp_relation(ledger) %}
    {% do run_query(create_table_as(true, events, events_query)) %}
    {% set event_count = run_query('select count(*) from ' ~ events)[0][0] | int %}
    {% if event_count %}
        {% do onefold.require_plausible_change(ledger, events, last, summary.settings_digest) %}
        {% do onefold.write_commit(ledger, events, summary, last) %}
    {% endif %}
    {% do run_query('drop table ' ~ events) %}
    {{ return(event_count) }}
{% endmacro %}


{#- A checksum of all that the ledger records. While it holds, there is nothing to commit. -#}
{% macro resolved_state_checksum() %}
    {% set members -%}
        (select record_id, cluster_id as entity_id, is_provisional from {{ ref('onefold__clusters') }} where is_final)
    {%- endset %}
    {% set relationships = onefold.judged_relationships(ref('onefold__judgements'), members) %}
    {% set query %}
        select
            (select {{ onefold.rows_checksum(['record_id', 'entity_id', 'is_provisional']) }} from {{ members }}) as members,
            (select {{ onefold.rows_checksum(['decision']) }} from ({{ relationships }})) as relationships
    {% endset %}
    {{ return(run_query(query)[0] | join(' ')) }}
{% endmacro %}


{% macro write_commit(ledger, events, summary, last) %}
    {% do adapter.execute('insert into ' ~ ledger ~ ' select * from ' ~ events, auto_begin=true) %}
    {% do run_query('insert into ' ~ ledger ~ onefold._closing_row(events, summary, last)) %}
{% endmacro %}


{% macro _closing_row(events, summary, last) %}
    {% set given = {
        'seq': 'max(seq) + 1',
        'commit_id': 'max(commit_id)',
        'event_type': "'COMMIT_CLOSED'",
        'decision': onefold.literal(tojson(summary)),
        'recorded_at': 'max(recorded_at)',
        'format_version': 'max(format_version)',
    } %}
    with closing as (
        select
            {%- for name, type in onefold.ledger_columns().items() %}
            cast({{ given.get(name, 'null') }} as {{ type }}) as {{ name }}{{ ',' if not loop.last }}
            {%- endfor %}
        from {{ events }}
    )

    select
        {{ onefold.ledger_columns() | reject('eq', 'checksum') | join(', ') }},
        (
            select {{ onefold.commit_checksum(onefold.literal(last.get('checksum', ''))) }}
            from (select * from {{ events }} union all select * from closing)
        ) as checksum
    from closing
{% endmacro %}
