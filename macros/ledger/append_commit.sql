{#- Appends the events of a query as one commit, if there are any. Returns their number. -#}
{% macro append_commit(ledger, events_query) %}
    {% set last = onefold.last_commit(ledger) %}
    {% set summary = {
        'state_hash': onefold._resolved_state_hash(),
        'settings_digest': onefold.settings_digests().resolving_digest,
    } %}
    {% if summary.state_hash == last.get('state_hash') %}
        {{ return(0) }}
    {% endif %}

    {% set queries = onefold._later_commit(ledger, events_query, last, summary) if last else onefold.first_commit(ledger) %}
    {% for query in queries %}
        {% do adapter.execute('insert into ' ~ ledger ~ ' select * from (' ~ query ~ '\n)', auto_begin=true) %}
    {% endfor %}
    {% do onefold.drop_steps() %}
    {% set events = '(select * from ' ~ ledger ~ ' where commit_id = ' ~ onefold.literal(invocation_id) ~ ')' %}
    {% set event_count = run_query('select count(*) from ' ~ events)[0][0] | int %}
    {% if event_count %}
        {% do onefold.close_commit(ledger, events, summary, last) %}
    {% endif %}
    {{ return(event_count) }}
{% endmacro %}


{#- The events are judged before they are appended, since not every warehouse can take rows back. -#}
{% macro _later_commit(ledger, events_query, last, summary) %}
    {% do onefold.require_undamaged(ledger) %}
    {% set draft = onefold.step_table('commit') %}
    {% do onefold.run_statements('draft_commit', onefold.filling_statements(draft, onefold.in_steps(events_query))) %}
    {% do onefold.require_plausible_change(ledger, draft, last, summary.settings_digest) %}
    {{ return(['select * from ' ~ draft]) }}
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
