{%- set ledger = ref('onefold__ledger').render() -%}

-- Rebuilt when this changes: {{ onefold.ledger_version(ledger) }}

with states as (
    {{ onefold.entity_states(ledger) }}
)

{{ onefold.replayed_entities('states') }}
