{#- A query for judgements with the "left_id" and "right_id" of their records.

    Old and new keys may be the same texts. So a change of key notes in the ledger which two
    records each judgement meant, and it goes on meaning them. -#}
{% macro with_judged_records(judgements) %}
    {%- set ledger = onefold.history_table('ledger') if onefold.key_change_count() %}
    {%- set sides = {} %}
    {%- for side in ('left', 'right') %}
        {%- do sides.update({side: onefold.record_id(side ~ '_source', side ~ '_key', was_written_earlier=true)}) %}
    {%- endfor %}
    select
        judgements.*
        {%- for side, record_id in sides.items() %},
        {{ 'coalesce(kept._onefold_' ~ side ~ ', ' ~ record_id ~ ')' if ledger else record_id }} as {{ side }}_id
        {%- endfor %}
    from {{ judgements }} as judgements
    {%- if ledger %}
    left join ({{ onefold.kept_judgements(ledger) }}) as kept on {{ onefold.judged_keys_hash() }} = kept._onefold_hash
    {%- endif %}
{% endmacro %}


{% macro kept_judgements(ledger) %}
    select observation_id as _onefold_hash, record_id as _onefold_left, link_record_id as _onefold_right
    from {{ onefold.committed_events(ledger) }}
    where event_type = 'JUDGEMENT_KEPT'
{% endmacro %}


{#- A hash of the two keys as they are written, which no rename or change of key alters. -#}
{% macro judged_keys_hash() -%}
    {%- set age = onefold.key_change_count() -%}
    md5({{ onefold.key_hash('left_source', 'left_key', age) }} || {{ onefold.key_hash('right_source', 'right_key', age) }})
{%- endmacro %}
