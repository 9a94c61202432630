{%- set ledger = ref('onefold__ledger').render() -%}

-- Rebuilt when this changes: {{ onefold.ledger_version(ledger) }}

{{ onefold.replayed_entities(ledger) }}
