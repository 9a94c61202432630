{#- The records of the last accepted build, as hashes of each one's key and of each of its values.
    The ledger cannot say what they held, since an edit that regroups nothing leaves no event. -#}

{#- A query for such rows. "attributes" are the columns of values that the records have. -#}
{% macro hashed_records(records, attributes, key_setting, version='null') %}
    select
        entity_type,
        source_name,
        record_id,
        {{ onefold.hex_to_integer('left(md5(record_key), 15)') }} as _onefold_key_hash,
        cast({{ key_setting }} as string) as _onefold_key_setting,
        cast({{ version }} as string) as _onefold_version
        {%- for name in attributes %},
        {%- set column = onefold.quoted(name) %}
        case when {{ column }} is not null then {{ onefold.quick_hash('cast(' ~ column ~ ' as string)') }} end as {{ column }}
        {%- endfor %}
    from {{ records }}
{% endmacro %}


{#- A query for today's records in that form, or none if they are the stored ones. -#}
{% macro changed_records() %}
    {% set observations, settings, keys = ref('onefold__observations').render(), onefold.settings(), {} %}
    {% for source in onefold.all_sources(settings) %}
        {% do keys.update({onefold.is_of_sources([(source.entity_type, source.name)]): onefold.literal(onefold.key_setting(source))}) %}
    {% endfor %}
    {% set version = local_md5(tojson(keys) ~ onefold.version_of({observations: ['observation_id', 'record_key']})) %}
    {% set stored = onefold.history_table('records') %}
    {% for row in (run_query('select _onefold_version from ' ~ stored ~ ' limit 1') if stored else []) %}
        {% do return(none) if row[0] == version %}
    {% endfor %}
    {{ return(onefold.hashed_records(observations, settings.attribute_types, onefold.case_of(keys), onefold.literal(version))) }}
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
    {{ return('(' ~ onefold.hashed_records(records, attributes, 'null') ~ ')' if onefold.last_commit(ledger) else none) }}
{% endmacro %}
