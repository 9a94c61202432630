{%- set anomalies = ref('onefold__distinction_anomalies') -%}

{%- if execute and flags.WHICH in ('build', 'test', 'retry') -%}
    {%- do onefold.log_messages(anomalies) -%}
{%- endif -%}

select * from {{ ref('onefold__distinction_records') }}  -- noqa: AM04
