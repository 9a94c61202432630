{#- Writes the ledger and the stored fit to a Parquet file:
    dbt run-operation onefold.export_ledger --args '{path: ledger.parquet}' -#}
{% macro export_ledger(path) %}
    {% set ledger = onefold.own_ledger() %}
    {% if ledger is none %}
        {% do exceptions.raise_compiler_error(
            "Onefold: the target '" ~ target.name ~ "' has no ledger. Build the package, or choose another --target."
        ) %}
    {% endif %}
    {% do onefold.require_known_format(ledger) %}
    {% do onefold.require_undamaged(ledger) %}
    {% set fits = onefold.stored_fits() %}
    {% set rows %}
        select *{{ ', null as fit' if fits }} from {{ ledger }}
        {%- if fits %}
        union all
        select {{ 'null, ' * onefold.ledger_columns() | length }}{{ onefold.struct_of(dict(zip(onefold.describe(fits), onefold.describe(fits)))) }}
        from {{ fits }}
        {%- endif %}
    {% endset %}
    {% do onefold.write_parquet('(' ~ rows ~ ')', path) %}
    {% do log('Onefold: wrote ' ~ ledger ~ ' and its fit to ' ~ path ~ '.', info=true) %}
{% endmacro %}


{#- Starts a target that has no history from an export, or from a Parquet copy of a ledger:
    dbt run-operation onefold.import_ledger --args '{path: ledger.parquet}' -#}
{% macro import_ledger(path) %}
    {% set ledger, file = onefold.ledger_table(), onefold.parquet_file(path) %}
    {% if onefold.own_ledger() is not none and onefold.last_commit(ledger) %}
        {% do exceptions.raise_compiler_error(
            'Onefold: ' ~ ledger ~ ' already has a history. To replace it, first run the operation onefold.reset_ledger.'
        ) %}
    {% endif %}
    {% set has_fit = 'fit' in onefold.describe(file) %}
    {% set events = '(select * from ' ~ file ~ (' where fit is null)' if has_fit else ')') %}
    {% do onefold.require_known_format(events) %}
    {% do onefold.require_undamaged(events) %}

    {% do onefold.forget_stamps() %}
    {% if onefold.own_ledger() is none %}
        {% do onefold.create_empty_table(ledger, onefold.ledger_columns()) %}
    {% endif %}
    {% call statement('import_ledger') %}
        insert into {{ ledger }} select {{ onefold.ledger_columns() | join(', ') }} from {{ events }}
    {% endcall %}
    {% if has_fit and run_query('select count(fit) from ' ~ file)[0][0] %}
        {% do onefold.replace_stored_fit('select fit.* from ' ~ file ~ ' where fit is not null') %}
    {% endif %}
    {% do adapter.commit() %}
    {% do log('Onefold: read ' ~ path ~ ' into ' ~ ledger ~ '. The next build continues from there.', info=true) %}
{% endmacro %}


{#- Sets the history aside, so that the next build gives out ids anew:
    dbt run-operation onefold.reset_ledger --args '{confirm: <the target's name>}' -#}
{% macro reset_ledger(confirm=none) %}
    {% set ledger = onefold.ledger_table() %}
    {% if confirm | string != target.name %}
        {% do exceptions.raise_compiler_error(
            'Onefold: a reset ends every entity id in ' ~ ledger ~ ". To go ahead, add --args '{confirm: " ~ target.name ~ "}'"
        ) %}
    {% endif %}

    {% do onefold.forget_stamps() %}
    {% if onefold.own_ledger() is not none %}
        {% set archive = ledger.incorporate(path={
            'identifier': ledger.identifier ~ '_until_' ~ run_started_at.strftime('%Y%m%d_%H%M%S')
        }) %}
        {% do adapter.rename_relation(ledger, archive) %}
        {% do log('Onefold: the old history is in ' ~ archive ~ '.', info=true) %}
    {% endif %}
    {% do adapter.commit() %}
    {% do log('Onefold: the next build starts a new history.', info=true) %}
{% endmacro %}
