{#- Texts that change whenever an input of a published table does. -#}

{% macro ledger_version(ledger) %}
    {{ return(onefold.last_commit(ledger).get('checksum') if onefold.is_building()) }}
{% endmacro %}


{% macro records_version(observations) %}
    {% set query = 'select ' ~ onefold.rows_checksum(['record_id']) ~ ' from ' ~ observations %}
    {{ return(run_query(query)[0][0] if onefold.is_building()) }}
{% endmacro %}
