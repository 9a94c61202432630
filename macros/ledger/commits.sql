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
    {% for row in run_query('select * from ' ~ onefold.closing_rows(ledger) ~ ' order by seq desc limit 1') %}
        {{ return(dict(fromjson(row.decision, {}), commit_id=row.commit_id, checksum=row.checksum)) }}
    {% endfor %}
    {{ return({}) }}
{% endmacro %}


{#- An aggregate over a commit's rows. The previous checksum chains the commits together. -#}
{% macro commit_checksum(previous) -%}
    {%- set columns = onefold.ledger_columns() | reject('eq', 'checksum') -%}
    md5(coalesce({{ previous }}, '') || {{ onefold.rows_checksum(columns) }})
{%- endmacro %}


{#- A query for the commits whose rows are not the ones that were written. -#}
{% macro damaged_commits(ledger) %}
    select commit_id
    from {{ ledger }} as events
    inner join (
        select
            commit_id,
            checksum as written_checksum,
            lag(checksum) over (order by seq) as previous_checksum
        from {{ onefold.closing_rows(ledger) }}
    ) as commits using (commit_id)
    group by commit_id
    having {{ onefold.commit_checksum('max(previous_checksum)') }} is distinct from max(written_checksum)
{% endmacro %}


{% macro require_undamaged(ledger) %}
    {% for row in run_query(onefold.damaged_commits(ledger) ~ ' limit 1') %}
        {% do exceptions.raise_compiler_error(
            'Onefold: rows of ' ~ ledger ~ ' were removed or altered, at or just before commit ' ~ row.commit_id
            ~ '. Restore a backup with the operations onefold.reset_ledger and onefold.import_ledger.'
        ) %}
    {% endfor %}
{% endmacro %}
