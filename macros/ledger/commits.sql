{#- A commit is its events and then a closing row. Without that row it does not count,
    which makes it whole or absent on a warehouse with no transactions too. -#}

{% macro closing_rows(ledger) -%}
    (select * from {{ ledger }} where event_type = 'COMMIT_CLOSED')
{%- endmacro %}


{% macro committed_events(ledger) -%}
    (select * from {{ ledger }} where commit_id in (select commit_id from {{ onefold.closing_rows(ledger) }}))
{%- endmacro %}


{#- The last commit's id, checksum and summary, or an empty mapping. -#}
{% macro last_commit(ledger) %}
    {% do onefold.require_known_format(ledger) %}
    {% set query = 'select commit_id, checksum, decision from ' ~ onefold.closing_rows(ledger) ~ ' order by seq desc limit 1' %}
    {% for row in run_query(query) %}
        {{ return(dict(fromjson(row.decision, {}), commit_id=row.commit_id, checksum=row.checksum)) }}
    {% endfor %}
    {{ return({}) }}
{% endmacro %}


{% macro has_commit(ledger, commit_id) %}
    {% set query = 'select 1 from ' ~ onefold.closing_rows(ledger) ~ ' where commit_id = ' ~ onefold.literal(commit_id | string) %}
    {{ return(run_query(query) | length > 0) }}
{% endmacro %}


{% macro require_commit(ledger, commit_id) %}
    {% if execute and flags.WHICH == 'show' and not onefold.has_commit(ledger, commit_id) %}
        {% do exceptions.raise_compiler_error(
            'Onefold: ' ~ ledger ~ " has no commit '" ~ commit_id ~ "'. Take a commit_id from its COMMIT_CLOSED rows."
        ) %}
    {% endif %}
{% endmacro %}


{#- Closes the commit that the events belong to. Its summary gains their checksum and their hash. -#}
{% macro close_commit(ledger, events, summary, last) %}
    {% if onefold.last_commit(ledger) != last %}
        {% do exceptions.raise_compiler_error(
            'Onefold: another build wrote to ' ~ ledger ~ ' during this one, so this one committed nothing. Run one build at a time.'
        ) %}
    {% endif %}
    {% set columns = onefold.ledger_columns() %}
    {% set fields = {'events_checksum': onefold.rows_checksum(columns), 'events_hash': onefold.rows_hash(columns)} %}
    {% for name in ('state_hash', 'settings_digest') %}
        {% do fields.update({name: onefold.literal(summary[name])}) %}
    {% endfor %}
    {% set given = {
        'seq': 'max(seq) + 1',
        'commit_id': 'max(commit_id)',
        'event_type': "'COMMIT_CLOSED'",
        'decision': onefold.json_of(fields),
        'recorded_at': 'max(recorded_at)',
        'format_version': 'max(format_version)',
    } %}
    {% set names = columns | reject('eq', 'checksum') | list %}
    {% call statement('close_commit') %}
        insert into {{ ledger }}
        select {{ names | join(', ') }}, {{ onefold.closing_checksum(onefold.literal(last.get('checksum', ''))) }}
        from (
            select
                {%- for name in names %}
                cast({{ given.get(name, 'null') }} as {{ columns[name] }}) as {{ name }}{{ ',' if not loop.last }}
                {%- endfor %}
            from {{ events }}
        )
        group by {{ names | join(', ') }}
    {% endcall %}
{% endmacro %}


{#- An aggregate over one closing row. The previous checksum chains the commits together. -#}
{% macro closing_checksum(previous) -%}
    {%- set columns = onefold.ledger_columns() -%}
    {%- do columns.pop('checksum') -%}
    md5({{ previous }} || {{ onefold.rows_checksum(columns) }})
{%- endmacro %}


{#- A query for the commits whose rows are not the ones that were written.
    The slow checksum is taken only of events whose quick hash has changed. -#}
{% macro damaged_commits(ledger) %}
    {%- set columns = onefold.ledger_columns() %}
    {%- set events = '(select * from ' ~ ledger ~ " where event_type is distinct from 'COMMIT_CLOSED')" %}
    with commits as (
        select *, lag(checksum, 1, '') over (order by seq) as previous_checksum
        from {{ onefold.closing_rows(ledger) }}
    ),

    rehashed as (
        select commit_id, {{ onefold.json_field('commits.decision', 'events_checksum') }} as written_checksum
        from commits
        left join (
            select commit_id, {{ onefold.rows_hash(columns) }} as events_hash from {{ events }} group by commit_id
        ) as hashes using (commit_id)
        where hashes.events_hash is distinct from {{ onefold.json_field('commits.decision', 'events_hash') }}
    )

    select commit_id
    from rehashed
    left join (
        select commit_id, {{ onefold.rows_checksum(columns) }} as events_checksum
        from {{ events }} as events
        semi join rehashed using (commit_id)
        group by commit_id
    ) as checksums using (commit_id)
    where checksums.events_checksum is distinct from rehashed.written_checksum

    union

    select commit_id
    from commits
    group by commit_id
    having {{ onefold.closing_checksum('max(previous_checksum)') }} is distinct from max(checksum)
{% endmacro %}


{% macro require_undamaged(ledger) %}
    {% for row in run_query(onefold.damaged_commits(ledger) ~ ' limit 1') %}
        {% do exceptions.raise_compiler_error(
            'Onefold: rows of ' ~ ledger ~ ' were removed or altered, at or just before commit ' ~ row.commit_id
            ~ '. Restore a backup with the operations onefold.reset_ledger and onefold.import_ledger.'
        ) %}
    {% endfor %}
{% endmacro %}
