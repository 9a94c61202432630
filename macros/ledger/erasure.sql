{#- The ledger's part of `onefold erase`, for DuckDB. Nothing else rewrites a ledger's rows.

    Each record that the sources no longer have gets a random id, and loses its other hashes. -#}
{% macro erase_from_ledger() %}
    {% set ledger, observations = onefold.own_ledger(), onefold.table_of('onefold__observations') %}
    {% do onefold._require_finished_build(ledger, observations) %}
    {% set ledgers, mentions = [ledger], [] %}
    {% for archive in onefold.tables_named_like(ledger.identifier ~ '_until_') if archive.without_identifier() == ledger.without_identifier() %}
        {% do ledgers.append(archive) %}
    {% endfor %}
    {% for each in ledgers %}
        {% do onefold.require_known_format(each) %}
        {% do onefold.require_undamaged(each) %}
        {% do mentions.append('select record_id from ' ~ each ~ " where record_id not like 'erased%'") %}
    {% endfor %}
    {% do onefold._drop_drafts() %}

    {% call statement('choose_erased') %}
        create temp table onefold_erased as
        select record_id, 'erased' || left(md5(cast(uuid() as string)), 26) as replacement_id
        from (select distinct record_id from ({{ mentions | join(' union all ') }})) as recorded
        anti join {{ observations }} using (record_id)
    {% endcall %}
    {% do onefold._require_no_other_mention(ledgers) %}
    {% for each in ledgers %}
        {% do onefold._replace_erased_records(each) %}
        {% do onefold._recompute_checksums(each) %}
    {% endfor %}
    {% do onefold.commit_transaction() %}
{% endmacro %}


{% macro _require_finished_build(ledger, observations) %}
    {% set stages = ['onefold__ledger', 'onefold__crosswalk'] %}
    {% for stage in onefold.all_stages() if load_relation(onefold.table_of(stage)) %}
        {% do stages.append(stage) %}
    {% endfor %}
    {% set fault = onefold.earliest_fault(stages) if ledger and ledger.is_table else 'this target has no ledger of its own' %}
    {% set deleted %}
        select 1 from {{ observations }} as observations
        anti join {{ onefold.table_of('stg_onefold__records') }} using (entity_type, source_name, record_key)
        limit 1
    {% endset %}
    {% if fault or run_query(deleted) | length %}
        {% do exceptions.raise_compiler_error(
            'Onefold: nothing was erased, because ' ~ (fault or 'source rows were deleted after the last build') ~ '. First run: dbt build'
        ) %}
    {% endif %}
{% endmacro %}


{#- A build that failed or was killed can leave these, with the rows of its day. -#}
{% macro _drop_drafts() %}
    {% set tables = onefold.history_tables().values() | list %}
    {% for stage in onefold.all_stages() %}
        {% do tables.append(onefold.table_of(stage)) %}
    {% endfor %}
    {% for table in tables %}
        {% do onefold.drop_table(onefold.draft_of(table)) %}
    {% endfor %}
{% endmacro %}


{#- Afterwards nobody could tell which rows of other tables are those of the erased records. -#}
{% macro _require_no_other_mention(ledgers) %}
    {% set columns %}
        select database_name, schema_name, table_name, column_name
        from duckdb_columns()
        where
            database_name in ({{ onefold.literal(target.database) }}, {{ onefold.literal(ledgers[0].database) }})
            and column_name in ('record_id', 'left_id', 'right_id')
            and data_type = 'VARCHAR'
            and (
                (database_name, schema_name, table_name) in (select (database_name, schema_name, table_name) from duckdb_tables())
                or (schema_name = {{ onefold.literal(onefold.build_log_table().schema) }} and starts_with(table_name, 'stg_onefold__'))
            )
        order by all
    {% endset %}
    {% set found = [] %}
    {% for database, schema, name, column in run_query(columns) %}
        {% set table = api.Relation.create(database, schema, name) %}
        {% set query = 'select 1 from ' ~ table ~ ' where ' ~ column ~ ' in (select record_id from onefold_erased) limit 1' %}
        {% do found.append(table | string) if not onefold.is_among_tables(table, ledgers) and run_query(query) | length %}
    {% endfor %}
    {% if found %}
        {% do exceptions.raise_compiler_error(
            'Onefold: nothing was erased, because these still name a deleted record: ' ~ found | unique | join(', ')
            ~ '. Remove its rows from your judgements, labels and other inputs and run dbt build, or drop a table that no build replaces.'
        ) %}
    {% endif %}
{% endmacro %}


{% macro _replace_erased_records(ledger) %}
    {% call statement('replace_erased_records') %}
        update {{ ledger }} as events
        set
            record_id = erased.replacement_id,
            observation_id = null,
            link_record_id = case when event_type != 'RECORD_REKEYED' then link_record_id end
        from onefold_erased as erased
        where events.record_id = erased.record_id;

        update {{ ledger }} as events
        set
            link_record_id = erased.replacement_id,
            link_observation_id = null,
            observation_id = case when event_type != 'JUDGEMENT_KEPT' then observation_id end
        from onefold_erased as erased
        where events.link_record_id = erased.record_id;

        {%- for field in ('record_id', 'other_record_id') %}

        update {{ ledger }} as events
        set decision = regexp_replace(
            replace(decision, erased.record_id, erased.replacement_id), '"observation_id":"\w+"', '"observation_id":null'
        )
        from onefold_erased as erased
        where events.record_id is null and {{ onefold.json_field('events.decision', field) }} = erased.record_id;
        {%- endfor %}
    {% endcall %}
{% endmacro %}


{#- An earlier commit's state_hash covers the erased records, and only the last one's is ever read. -#}
{% macro _recompute_checksums(ledger) %}
    {% set seqs = run_query('select seq from ' ~ onefold.closing_rows(ledger) ~ ' order by seq').columns[0].values() %}
    {% set is_last = 'closing.seq = ' ~ ([0] + seqs | list) | last if ledger == onefold.own_ledger() else 'false' %}
    {% call statement('recompute_checksums') %}
        update {{ ledger }} as closing
        set decision = {{ onefold.json_of({
            'events_checksum': 'totals.events_checksum',
            'events_hash': 'totals.events_hash',
            'state_hash': 'case when ' ~ is_last ~ ' then ' ~ onefold.json_field('closing.decision', 'state_hash') ~ ' end',
            'settings_digest': onefold.json_field('closing.decision', 'settings_digest'),
        }) }}
        from (
            select
                commit_id,
                {{ onefold.rows_checksum(onefold.ledger_columns()) }} as events_checksum,
                {{ onefold.rows_hash(onefold.ledger_columns()) }} as events_hash
            from {{ ledger }}
            where event_type != 'COMMIT_CLOSED'
            group by commit_id
        ) as totals
        where closing.commit_id = totals.commit_id and closing.event_type = 'COMMIT_CLOSED';

        {%- for seq in seqs %}
        {%- set previous = "''" if loop.first else '(select checksum from ' ~ ledger ~ ' where seq = ' ~ loop.previtem ~ ')' %}

        update {{ ledger }}
        set checksum = (select {{ onefold.closing_checksum(previous) }} from {{ ledger }} where seq = {{ seq }})
        where seq = {{ seq }};
        {%- endfor %}
    {% endcall %}
{% endmacro %}
