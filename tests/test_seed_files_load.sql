{%- set relations = onefold.keyed_relations(onefold.settings()) -%}

{{ config(
    enabled=relations | length > 0,
    description='Says why dbt cannot load a seed that the settings name.'
) }}

{#- It has no parent, so that it still runs when a seed has failed. -#}
{%- set faults = [] -%}
{%- for call, key in relations -%}
    {%- set seed = onefold.seed_of(call) -%}
    {%- set fault = onefold.seed_file_fault(seed, key) if seed -%}
    {%- do faults.append(seed.original_file_path ~ ' ' ~ fault) if fault -%}
{%- endfor -%}
{%- if faults -%}
    {%- do exceptions.raise_compiler_error(
        'Onefold: ' ~ faults | unique | join('\n')
    ) -%}
{%- endif %}

{{ onefold.constant_rows({'fault': 'string'}, []) }}
