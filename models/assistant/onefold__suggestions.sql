-- `onefold assist` adds the rows. A build only purges them.

-- A build that the ledger refuses as an accident purges nothing.
-- depends_on: {{ ref('onefold__crosswalk') }}

{%- set observations = ref('onefold__observations') %}

{% call(stored) onefold.kept_rows() %}
suggestion_id not in (
    select quoted.suggestion_id
    from (
        select
            suggestion_id,
            {{ onefold.each_element("split(observation_ids, ' ')") }}
                as observation_id
        from {{ stored }}
    ) as quoted
    where quoted.observation_id not in (
        select observation_id from {{ observations }}
    )
)
{% endcall %}
