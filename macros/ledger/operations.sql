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
    {% set other_tables = {} %}
    {% for role in ('fit', 'records') if onefold.history_table(role) %}
        {% do other_tables.update({role: onefold.history_table(role)}) %}
    {% endfor %}
    {% set rows %}
        select *{% for role in other_tables %}, null as {{ role }}{% endfor %} from {{ ledger }}
        {%- for role, table in other_tables.items() %}
        union all
        select {{ (['null'] * onefold.ledger_columns() | length) | join(', ') }}
            {%- for each in other_tables %}, {{ onefold.row_as_struct('_onefold_row') if each == role else 'null' }}{% endfor %}
        from {{ table }} as _onefold_row
        {%- endfor %}
    {% endset %}
    {% do onefold.write_parquet('(' ~ rows ~ ')', path) %}
    {% do log('Onefold: wrote ' ~ ledger ~ ' and its fit to ' ~ path ~ '.', info=true) %}
{% endmacro %}


{#- Starts a target that has no history from an export, or from a Parquet copy of a ledger:
    dbt run-operation onefold.import_ledger --args '{path: ledger.parquet}' -#}
{% macro import_ledger(path) %}
    {% set ledger, file = onefold.ledger_table(), onefold.parquet_file(path) %}
    {% if onefold.own_ledger() is not none and (onefold.last_commit(ledger) or not onefold.own_ledger().is_table) %}
        {% do exceptions.raise_compiler_error(
            'Onefold: ' ~ ledger ~ ' already has a history. To replace it, first run the operation onefold.reset_ledger.'
        ) %}
    {% endif %}
    {% set other_tables = onefold.describe(file) | select('in', ('fit', 'records')) | list %}
    {% set events %}(select * from {{ file }} where true{% for role in other_tables %} and {{ role }} is null{% endfor %}){% endset %}
    {% do onefold.require_known_format(events) %}
    {% do onefold.require_undamaged(events) %}

    {% do onefold.clear_build_log() %}
    {% do onefold.drop_table(onefold.history_tables().records) %}
    {% for role in other_tables if run_query('select count(' ~ role ~ ') from ' ~ file)[0][0] %}
        {% do onefold.store_table(onefold.history_tables()[role], 'select ' ~ role ~ '.* from ' ~ file ~ ' where ' ~ role ~ ' is not null') %}
    {% endfor %}
    {% if onefold.own_ledger() is none %}
        {% do onefold.create_empty_table(ledger, onefold.ledger_columns()) %}
    {% endif %}
    {% call statement('import_ledger') %}
        insert into {{ ledger }} select {{ onefold.ledger_columns() | join(', ') }} from {{ events }}
    {% endcall %}
    {% do onefold.commit_transaction() %}
    {% do log('Onefold: read ' ~ path ~ ' into ' ~ ledger ~ '. The next build continues from there.', info=true) %}
{% endmacro %}


{#- Brings the history to where the project's +schema, +database and +alias now put it:
    dbt run-operation onefold.move_ledger -#}
{% macro move_ledger() %}
    {% set own, found = onefold.history_tables(), onefold.histories_left_behind() %}
    {% if found | length != 1 %}
        {% do exceptions.raise_compiler_error(
            "Onefold: the target '" ~ target.name ~ "' has no ledger to move to " ~ own.ledger ~ '.' if not found else
            'Onefold: the ids could be in ' ~ found | join(' or ', attribute='ledger') ~ '. Rename the tables that are not wanted, and try again.'
        ) %}
    {% endif %}
    {% set old = found[0] %}
    {% do onefold.require_undamaged(old.ledger) %}

    {% do onefold.clear_build_log() %}
    {% do onefold._archive(own.ledger) %}
    {% set moved = [] %}
    {% for role, table in own.items() if role in old and load_relation(old[role]) and not onefold.is_among_tables(old[role], [table]) %}
        {% do onefold.store_table(table, 'select * from ' ~ old[role]) %}
        {% do moved.append(old[role]) %}
    {% endfor %}
    {% for table in moved %}
        {% do onefold.drop_table(table) %}
    {% endfor %}
    {% do onefold.note_locations() %}
    {% do onefold.commit_transaction() %}
    {% do log(
        'Onefold: moved ' ~ old.ledger ~ ' to ' ~ own.ledger ~ ". Build the package, and then drop its other tables at the old location.",
        info=true,
    ) %}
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

    {% do onefold.clear_build_log() %}
    {% for table in [ledger] + onefold.earlier_locations() | map(attribute='ledger') | list %}
        {% do onefold._archive(table) %}
    {% endfor %}
    {% do onefold.drop_table(onefold.history_tables().records) %}
    {% do onefold.note_locations() %}
    {% do onefold.commit_transaction() %}
    {% do log('Onefold: the next build starts a new history.', info=true) %}
{% endmacro %}


{#- The view that dbt clone leaves holds nothing of its own. -#}
{% macro _archive(ledger) %}
    {% set existing = load_relation(ledger) %}
    {% if existing and existing.is_table %}
        {% do onefold.store_table(onefold.archive_of(ledger), 'select * from ' ~ ledger) %}
        {#- Under a location_root, the next ledger would find the files of this one. -#}
        {% do onefold.store_table(ledger, 'select * from ' ~ ledger ~ ' limit 0') %}
        {% do log('Onefold: the old history is in ' ~ onefold.archive_of(ledger) ~ '.', info=true) %}
    {% endif %}
    {% do onefold.drop_table(ledger) %}
{% endmacro %}
