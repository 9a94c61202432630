{%- set faults %}
    select
        entity_type,
        matcher,
        attribute,
        'Most pairs that matcher ' || matcher || ' of ' || entity_type
        || ' calls matches differ in ' || attribute
        || ', so they are look-alikes. Check the type of ' || attribute
        || ' and of what those pairs share. Leave out a misleading column with'
        || ' match: false, or a placeholder with exclude, and build with'
        || ' --vars "{onefold_refit: true}".'
            as message
    from {{ ref('onefold__fit_checks') }}
    where is_at_fault
{% endset -%}

{%- if execute and flags.WHICH in ('build', 'test', 'retry') -%}
    {%- do onefold.log_messages('(' ~ faults ~ ') as faults') -%}
{%- endif %}

{{ faults }}
