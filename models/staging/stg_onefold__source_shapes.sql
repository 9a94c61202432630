{%- do onefold.expose_settings_to_state() -%}
{%- set sources = onefold.all_sources(onefold.settings())
    + onefold.all_lookups() -%}

{#- Every stage follows this one, so what it refuses stops them all. -#}
{%- if onefold.is_building() -%}
    {%- do onefold.require_supported_engine() -%}
    {%- do onefold.finish_swaps() -%}
    {%- do onefold.require_ledger_in_place() -%}
    {%- do onefold.require_known_format(onefold.history_table('ledger')) -%}
    {%- do onefold.name_history() -%}
    {%- do onefold.log_unmatched_sources() -%}
{%- endif -%}

{%- if not sources and onefold.is_building() -%}
    {%- do log(
        'Onefold has nothing to resolve. List your tables under '
        ~ 'vars.onefold.entity_types in dbt_project.yml, as its README shows.',
        info=true
    ) -%}
{%- endif -%}

select
    {%- for each in sources %}
        (
            {{ onefold.no_rows_as_struct(onefold.relation_of(each.relation)) }}
        ) as {{ onefold.shape_column(each) }},
    {%- endfor %}
    {{ sources | length }} as source_count
