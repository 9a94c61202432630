{#- The history is the tables that no build can make again: the ledger, and what goes with it. -#}

{#- A mapping from each one's role to its table in this target, or in the one that it defers to.
    The ledger is last, so that a copy which has it is whole. -#}
{% macro history_tables(deferred=false) %}
    {% set tables = {
        'fit': onefold.table_beside('int_onefold__matching', 'int_onefold__stored_fit', deferred),
        'records': onefold.table_beside('stg_onefold__source_shapes', 'int_onefold__committed_records', deferred),
        'suggestions': onefold.table_of('onefold__suggestions', deferred),
        'audits': onefold.table_of('onefold__audit_pairs', deferred),
        'ledger': onefold.table_of('onefold__ledger', deferred),
    } %}
    {{ return(dict(tables.items() | selectattr(1))) }}
{% endmacro %}


{#- What to read for a role, or none. Until this target has the table, that is the one at an
    earlier location, or production's under --defer. -#}
{% macro history_table(role) %}
    {% set own = onefold.history_tables()[role] %}
    {% set found = load_relation(onefold.successor_of(own)) or load_relation(own) %}
    {% if found %}
        {{ return(found) }}
    {% endif %}
    {% set others = onefold.earlier_locations() + ([] if onefold.own_ledger() else [onefold.history_tables(deferred=true)]) %}
    {% for tables in others if role in tables and load_relation(tables[role]) %}
        {{ return(load_relation(tables[role])) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#- Gives this target a copy of each table that it has only read so far, so that it writes to no other's. -#}
{% macro take_over_history() %}
    {% for role, table in onefold.history_tables().items() %}
        {% set found = onefold.history_table(role) %}
        {% if found and not (found.is_table and onefold.is_among_tables(found, [table])) %}
            {% do onefold.store_table(table, 'select * from ' ~ found) %}
            {% if role == 'ledger' %}
                {% do log('Onefold: this target starts from a copy of the ids in ' ~ found ~ '.', info=true) %}
            {% endif %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{#- The ledger's pre-hook. dbt clone --full-refresh replaces a table that is there. -#}
{% macro keep_ledger_before_clone() %}
    {% set own = onefold.own_ledger() if onefold.is_cloning() %}
    {% if own and onefold.is_among_tables(own, [onefold.history_tables(deferred=true).ledger]) %}
        {% do exceptions.raise_compiler_error(
            'Onefold: ' ~ own ~ ' would be cloned from itself, and lost. Choose another --target or --state.'
        ) %}
    {% elif own and own.is_table %}
        {% do onefold.store_table(onefold.archive_of(own), 'select * from ' ~ own) %}
        {% do log('Onefold: the old history is in ' ~ onefold.archive_of(own) ~ '.', info=true) %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{#- The ledger's post-hook. dbt clones only models, so the tables that no model owns get their views here. -#}
{% macro clone_history() %}
    {% for role in ('fit', 'records') if onefold.is_cloning() %}
        {% set own, original = onefold.history_tables()[role], onefold.history_tables(deferred=true)[role] %}
        {% do onefold.drop_table(own) %}
        {% if load_relation(original) %}
            {% call onefold.writing_to(own) %}
                {% do onefold.run_statements('clone_history', [
                    'create schema if not exists ' ~ own.without_identifier(), 'create view ' ~ own ~ ' as select * from ' ~ original,
                ]) %}
            {% endcall %}
        {% endif %}
    {% endfor %}
    {{ return('') }}
{% endmacro %}


{% macro is_cloning() %}
    {{ return(execute and flags.WHICH == 'clone') }}
{% endmacro %}


{% macro archive_of(ledger) %}
    {{ return(ledger.incorporate(path={'identifier': ledger.identifier ~ '_until_' ~ run_started_at.strftime('%Y%m%d_%H%M%S')})) }}
{% endmacro %}
