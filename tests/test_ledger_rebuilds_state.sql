{%- set ledger = ref('onefold__ledger').render() -%}
{%- set clusters = ref('onefold__clusters') -%}
{%- set judgements = ref('onefold__judgements') -%}
{%- set crosswalk = ref('onefold__crosswalk') -%}
{%- set entities = ref('onefold__entities') -%}

{{ onefold.constant_rows({'problem': 'string', 'subject_id': 'string'}, []) }}

{%- for check in onefold.ledger_checks(
    ledger, clusters, judgements, crosswalk, entities
) %}
    union all
    ({{ check }})
{%- endfor %}
