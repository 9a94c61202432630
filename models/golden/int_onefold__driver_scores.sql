{%- do onefold.require_current_stages() -%}

-- Rebuilt by every command: {{ invocation_id }}

select
    record_id,
    score
from {{ ref('int_onefold__compared_drivers') }}
