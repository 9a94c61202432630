{#- Appends the model's rows as one commit. Nothing here drops or replaces the table,
    so no full refresh can. -#}
{% materialization onefold_ledger, default %}
    {% do return(onefold.report_published()) if onefold.is_other_warehouse() %}
    {% set ledger = this.incorporate(type='table') %}
    {% do onefold.require_ledger_in_place() %}

    {% do onefold.begin_build() %}
    {% do onefold.take_over_history() %}
    {% if onefold.own_ledger() is none %}
        {% do onefold.create_empty_table(ledger, onefold.ledger_columns()) %}
        {% if onefold.table_of('onefold__ledger', deferred=true) %}
            {% do log('Onefold: the target that --defer names has no ledger that this one can read, so the ids here are new.', info=true) %}
        {% endif %}
    {% endif %}
    {% if onefold.is_in_memory(ledger) %}
        {% do log(
            'Onefold: the ledger is in a :memory: database, so its entity ids last only for this dbt command. '
            ~ "To keep them, set the profile's path to a file.",
            info=true,
        ) %}
    {% endif %}
    {% if onefold.is_partial_run() %}
        {% do log('Onefold: --empty and --sample leave the ledger and the tables made from it as they were.', info=true) %}
    {% endif %}
    {% set appended = 0 if onefold.is_partial_run() else onefold.append_commit(ledger, compiled_code) %}
    {% do onefold.note_locations() %}
    {% do store_raw_result('main', message=appended ~ ' events', code='APPEND', rows_affected=appended) %}
    {{ return(onefold.finish_build(ledger)) }}
{% endmaterialization %}
