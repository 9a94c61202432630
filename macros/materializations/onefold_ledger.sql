{#- Appends the model's rows as one commit. Nothing here drops or replaces the table,
    so no full refresh can. -#}
{% materialization onefold_ledger, default %}
    {% set ledger = this.incorporate(type='table') %}
    {% set existing = load_cached_relation(this) %}
    {% if existing is not none and not existing.is_table %}
        {% do exceptions.raise_compiler_error(
            'Onefold: ' ~ this ~ ' is a view, as dbt clone leaves it. Drop the view, and copy the ledger '
            ~ 'with the operations onefold.export_ledger and onefold.import_ledger.'
        ) %}
    {% elif existing is none and onefold.latest_stamps() | select('in', ['onefold__ledger', 'int_onefold__numbered_members']) | list %}
        {% do exceptions.raise_compiler_error(
            'Onefold: this target had a ledger, but ' ~ this ~ ' does not exist. If its schema or alias changed, '
            ~ 'move the table there. Otherwise restore a backup with the operation onefold.import_ledger, '
            ~ 'or give up the old ids with onefold.reset_ledger.'
        ) %}
    {% endif %}

    {% do onefold.begin_build() %}
    {% if existing is none %}
        {% do onefold.create_empty_table(ledger, onefold.ledger_columns()) %}
    {% endif %}
    {% if onefold.is_partial_run() %}
        {% do log('Onefold: --empty and --sample leave the ledger and the tables made from it as they were.', info=true) %}
    {% endif %}
    {% set appended = 0 if onefold.is_partial_run() else onefold.append_commit(ledger, compiled_code) %}
    {% do store_raw_result('main', message=appended ~ ' events', code='APPEND', rows_affected=appended) %}
    {{ return(onefold.finish_build(ledger)) }}
{% endmaterialization %}
