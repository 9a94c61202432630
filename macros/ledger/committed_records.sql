{#- The records of the last accepted build, as hashes of each one's key and of each of its values.
    The ledger cannot say what they held, since an edit that regroups nothing leaves no event. -#}

{#- A query for such rows. "attributes" are the columns of values that the records have. -#}
{% macro hashed_records(records, attributes, key_setting, digest) %}
    select
        entity_type,
        source_name,
        record_id,
        {{ onefold.quick_hash('record_key') }} as _onefold_key_hash,
        cast({{ key_setting }} as string) as _onefold_key_setting,
        {{ digest }} as _onefold_digest
        {%- for name in attributes %},
        {%- set column = onefold.quoted(name) %}
        case when {{ column }} is not null then {{ onefold.quick_hash('cast(' ~ column ~ ' as string)') }} % {{ 2 ** 32 }} end as {{ column }}
        {%- endfor %}
    from {{ records }}
{% endmacro %}


{#- The records that differ since then, as a mapping with subqueries for their "old" and "new" rows,
    or none if no record does. If the stored table can be updated, it also has the "changes" for that. -#}
{% macro changed_records() %}
    {% set settings, keys = onefold.settings(), {} %}
    {% for source in onefold.all_sources(settings) %}
        {% do keys.update({onefold.is_of_sources([(source.entity_type, source.name)]): onefold.literal(onefold.key_setting(source))}) %}
    {% endfor %}
    {% set attributes, key_setting = settings.attribute_types, 'cast(' ~ onefold.case_of(keys) ~ ' as string)' %}
    {% set digest = onefold.row_hash(['entity_type', 'source_name', 'record_key', 'observation_id', key_setting]) %}
    {% set today = '(select *, ' ~ digest ~ ' as _onefold_digest from ' ~ ref('onefold__observations').render() ~ ')' %}
    {% set stored, hashed = onefold.history_table('records'), '(' ~ onefold.hashed_records(today, attributes, key_setting, '_onefold_digest') ~ ')' %}
    {% set is_own = stored and onefold.is_among_tables(stored, [onefold.history_tables().records]) %}
    {% if not is_own or onefold.describe(stored) != onefold.describe(hashed) %}
        {{ return({'old': stored, 'new': hashed}) }}
    {% elif onefold.version_of({today: ['_onefold_digest']}) == onefold.version_of({stored: ['_onefold_digest']}) %}
        {{ return(none) }}
    {% endif %}

    {% set columns = ['entity_type', 'source_name', 'record_key'] + attributes | list %}
    {% set changed = '(' ~ onefold.changed_rows(today, stored, 'record_id', ['_onefold_digest'], columns) ~ ')' %}
    {% set changes = onefold.stored_step('records', onefold.hashed_records(changed, attributes, key_setting, '_onefold_digest')) %}
    {{ return({
        'old': '(select stored.* from ' ~ stored ~ ' as stored semi join ' ~ changes ~ ' as changes using (record_id))',
        'new': '(select * from ' ~ changes ~ ' where entity_type is not null)',
        'changes': changes,
    }) }}
{% endmacro %}


{% macro store_records(records) %}
    {% set table = onefold.history_tables().records %}
    {% do onefold.apply_changes(table, 'record_id', records.changes) if records.changes else onefold.store_table(table, 'select * from ' ~ records.new) %}
{% endmacro %}


{% macro key_setting(source) %}
    {{ return(tojson(source.get('key') or [source.columns.edge_id or 'edge_id'])) }}
{% endmacro %}


{#- A mapping for each source of the last accepted build: its names, its "record_count", its
    "key_setting" if that is known, and the "attributes" of which it had values. -#}
{% macro committed_sources() %}
    {% set rows, sources = onefold.history_table('records') or onefold._published_records(), [] %}
    {% if not rows %}
        {{ return([]) }}
    {% endif %}
    {% set attributes = (onefold.describe(rows) | list)[6:] %}
    {% set query %}
        select entity_type, source_name, count(*), max(_onefold_key_setting)
            {%- for name in attributes %}, count({{ onefold.quoted(name) }}) as count_{{ loop.index }}{% endfor %}
        from {{ rows }}
        group by entity_type, source_name
        order by entity_type, source_name
    {% endset %}
    {% for row in run_query(query) %}
        {% do sources.append({
            'entity_type': row[0] | string,
            'source_name': row[1] | string,
            'record_count': row[2] | int,
            'key_setting': row[3],
            'attributes': zip(attributes, row.values()[4:]) | selectattr(1) | map('first') | list,
        }) %}
    {% endfor %}
    {{ return(sources) }}
{% endmacro %}


{#- The first stage's pre-hook. A ledger of format 1 came without the table. The published
    tables say the same, until this build replaces them. -#}
{% macro recover_committed_records() %}
    {% set rows = onefold._published_records() if onefold.is_building() and not onefold.history_table('records') %}
    {% do onefold.store_table(onefold.history_tables().records, 'select * from ' ~ rows) if rows %}
    {{ return('') }}
{% endmacro %}


{% macro _published_records() %}
    {% set is_deferred, tables = onefold.own_ledger() is none, [] %}
    {% for stage in ('onefold__ledger', 'onefold__crosswalk', 'onefold__observations') %}
        {% set table = onefold.table_of(stage, is_deferred) %}
        {% do tables.append(table if table and load_relation(table) else return(none)) %}
    {% endfor %}
    {% set ledger, crosswalk, observations = tables %}
    {% set attributes = onefold.describe(observations) | select('in', onefold.settings().attribute_types) | list %}
    {% set records %}
        (select * from {{ crosswalk }} left join {{ observations }} using (entity_type, source_name, record_key, record_id))
    {% endset %}
    {{ return('(' ~ onefold.hashed_records(records, attributes, 'null', 0) ~ ')' if onefold.last_commit(ledger) else none) }}
{% endmacro %}
