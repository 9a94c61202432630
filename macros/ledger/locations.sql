{#- Each target notes where its history is, so that it is found after a change of +schema, +database or +alias. -#}

{#- Stops a build that would start a second ledger, or continue an outdated one. -#}
{% macro require_ledger_in_place() %}
    {% set own = onefold.ledger_table() %}
    {% for tables in onefold.histories_left_behind() %}
        {% do exceptions.raise_compiler_error(
            'Onefold: this target keeps its entity ids in ' ~ tables.ledger ~ ', but the ledger is now configured as ' ~ own
            ~ '. Undo the change of +schema, +database or +alias, or move the ids with: dbt run-operation onefold.move_ledger'
            ~ '\nTo give out new ids instead, run the operation onefold.reset_ledger.'
        ) %}
    {% endfor %}
    {% if not onefold.history_table('ledger') and onefold.last_builds() | select('in', ['onefold__ledger', 'int_onefold__numbered_members']) | list %}
        {% do exceptions.raise_compiler_error(
            'Onefold: this target had a ledger, but ' ~ own ~ ' does not exist. If its schema or alias changed, '
            ~ 'move the table there. Otherwise restore a backup with the operation onefold.import_ledger, '
            ~ 'or give up the old ids with onefold.reset_ledger.'
        ) %}
    {% endif %}
{% endmacro %}


{#- The earlier locations whose ledger has a commit that the configured one lacks. -#}
{% macro histories_left_behind() %}
    {% set own, found = onefold.own_ledger(), [] %}
    {% for tables in (onefold.earlier_locations() or ([] if own else onefold._unnoted_locations())) %}
        {% set is_elsewhere = not onefold.is_among_tables(tables.ledger, [onefold.ledger_table()]) %}
        {% set last = onefold.last_commit(tables.ledger) if is_elsewhere and load_relation(tables.ledger) %}
        {% if last and not (own and onefold.has_commit(own, last.commit_id)) %}
            {% do found.append(tables) %}
        {% endif %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{#- What this target has noted, as mappings like history_tables(). Each also has the "note" itself. -#}
{% macro earlier_locations() %}
    {{ return(onefold._noted_locations() | selectattr('owner', 'eq', onefold._owner()) | map(attribute='tables') | list) }}
{% endmacro %}


{#- Notes today's locations. The note, fit and records at an earlier one have been superseded. -#}
{% macro note_locations() %}
    {% set note = onefold.table_beside('stg_onefold__source_shapes', 'int_onefold__locations') %}
    {% set own, earlier = onefold.history_tables(), onefold.earlier_locations() %}
    {% set rows = [{'owner': onefold._owner(), 'tables': onefold._as_note(own)}] %}
    {% set noted = onefold._noted_locations() | selectattr('note', 'eq', note | string | lower) | list %}
    {% if earlier | length == 1 and rows[0] in noted | map(attribute='row') %}
        {{ return('') }}
    {% endif %}

    {% do rows.extend(noted | rejectattr('owner', 'eq', onefold._owner()) | map(attribute='row')) %}
    {% do onefold.store_table(note, onefold.constant_rows({'owner': 'string', 'tables': 'string'}, rows)) %}
    {% for tables in earlier %}
        {% for role, table in dict(own, note=note).items() if role in ('fit', 'records', 'note') and load_relation(table) %}
            {% do onefold.drop_table(tables[role]) if not onefold.is_among_tables(tables[role], [table]) %}
        {% endfor %}
    {% endfor %}
    {% do onefold.command_memory('locations').clear() %}
{% endmacro %}


{% macro _owner() %}
    {{ return(tojson([project_name, target.name, target.get('database'), target.schema])) }}
{% endmacro %}


{% macro _as_note(tables) %}
    {% set paths = {} %}
    {% for role, table in tables.items() %}
        {% do paths.update({role: [table.database, table.schema, table.identifier]}) %}
    {% endfor %}
    {{ return(tojson(paths)) }}
{% endmacro %}


{% macro _noted_locations() %}
    {% set memory = onefold.command_memory('locations') %}
    {% if 'noted' not in memory %}
        {% set noted = [] %}
        {% for note in onefold.tables_named_like('int_onefold__locations') if note.identifier == 'int_onefold__locations' %}
            {% for row in run_query('select * from ' ~ note) %}
                {% set tables = {'note': note} %}
                {% for role, path in fromjson(row.tables).items() %}
                    {% do tables.update({role: api.Relation.create(*path, type='table')}) %}
                {% endfor %}
                {% do noted.append({'owner': row.owner, 'tables': tables, 'note': note | string | lower, 'row': dict(row.dict())}) %}
            {% endfor %}
        {% endfor %}
        {% do memory.update({'noted': noted}) %}
    {% endif %}
    {{ return(memory.noted) }}
{% endmacro %}


{#- A ledger that no target has noted is taken for this one's if dbt would name its schema after this one's. -#}
{% macro _unnoted_locations() %}
    {% set own, found = onefold.history_tables(), [] %}
    {% set taken = onefold._noted_locations() | map(attribute='tables.ledger') | list + [onefold.table_of('onefold__ledger', deferred=true)] %}
    {% for name in ['onefold__ledger', own.ledger.identifier] | unique %}
        {% for ledger in onefold.tables_named_like(name)
            if ledger.identifier == name
            and ledger.database in (target.get('database'), own.ledger.database)
            and (ledger.schema ~ '_').startswith(target.schema ~ '_')
            and not onefold.is_among_tables(ledger, taken)
            and 'supersedes_seq' in onefold.describe(ledger)
        %}
            {% set tables = {'suggestions': ledger.replace_path(identifier='onefold__suggestions'), 'ledger': ledger} %}
            {% for fit in onefold.tables_named_like(own.fit.identifier)
                if fit.database == ledger.database and fit.schema in (ledger.schema, target.schema ~ '_onefold')
            %}
                {% do tables.setdefault('fit', fit) %}
            {% endfor %}
            {% do found.append(tables) %}
        {% endfor %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}
