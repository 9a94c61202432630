{#- Appends the events of a query as one commit, if there are any. Returns their number. -#}
{% macro append_commit(ledger, events_query) %}
    {% set last = onefold.last_commit(ledger) %}
    {% set summary = {
        'state_hash': onefold._resolved_state_hash(),
        'settings_digest': onefold.settings_digests().resolving_digest,
    } %}
    {% set records, renames = onefold.changed_records(), onefold.naming_events(ledger) %}
    {% set changes = onefold.require_declared_changes(records) if last else [] %}
    {% set is_regrouped = summary.state_hash != last.get('state_hash') %}
    {% do onefold.require_undamaged(ledger) if last and (is_regrouped or renames) %}
    {#- The events are judged before they are appended, since not every warehouse can take rows back. -#}
    {% set draft = onefold.stored_step('commit', onefold.in_steps(events_query)) if last and is_regrouped %}
    {% do onefold.require_plausible_change(ledger, draft, changes) %}

    {% set queries = (['select * from ' ~ draft] if draft else [] if last else onefold.first_commit(ledger)) + renames %}
    {% set event_count = onefold._append(ledger, queries, summary, last) if queries else 0 %}
    {% do onefold.store_records(records) if records %}
    {% do onefold.drop_steps() %}
    {% do onefold.remember_names_as_recorded() if renames %}
    {{ return(event_count) }}
{% endmacro %}


{% macro _append(ledger, queries, summary, last) %}
    {% for query in queries %}
        {% do adapter.execute('insert into ' ~ ledger ~ ' select * from (' ~ query ~ '\n)', auto_begin=true) %}
    {% endfor %}
    {% set events = '(select * from ' ~ ledger ~ ' where commit_id = ' ~ onefold.literal(invocation_id) ~ ')' %}
    {% set event_count = run_query('select count(*) from ' ~ events)[0][0] | int %}
    {% if event_count %}
        {% do onefold.close_commit(ledger, events, summary, last) %}
    {% endif %}
    {{ return(event_count) }}
{% endmacro %}


{#- A hash of all that the ledger records. While it holds, there is nothing to commit. -#}
{% macro _resolved_state_hash() %}
    {% set relations %}
        (select distinct left_id, right_id, relation from {{ ref('onefold__judgements') }} where verdict = 'related' and is_applied)
    {% endset %}
    {{ return(onefold.version_of({
        onefold.final_clusters(): ['record_id', 'cluster_id', 'is_provisional'],
        relations: ['left_id', 'right_id', 'relation'],
    })) }}
{% endmacro %}
