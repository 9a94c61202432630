{%- set call = onefold.settings().judgements -%}

{{ config(
    enabled=call is not none,
    description='Says why dbt cannot load the judgements seed.'
) }}

{#- It has no parent, so that it still runs when the seed has failed. -#}
{%- set seed = onefold.seed_of(call) if call -%}
{%- set fault = onefold.seed_file_fault(seed, 'left.key') if seed -%}
{%- if fault -%}
    {%- do exceptions.raise_compiler_error(
        'Onefold: ' ~ seed.original_file_path ~ ' ' ~ fault ~ '. Save it as '
        ~ 'plain CSV, or have onefold workbench tidy it.'
    ) -%}
{%- endif %}

{{ onefold.constant_rows({'fault': 'string'}, []) }}
