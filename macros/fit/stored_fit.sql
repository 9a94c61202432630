{#- The ledger's post-hook. A build that a gate or the guard stops leaves the old fits.
    No model owns their table, so no flag drops it. -#}
{% macro store_fit() %}
    {% set fits = ref('int_onefold__fit').render() %}
    {% if onefold.is_building() and not onefold.is_partial_run() %}
        {% do onefold.store_table(onefold.history_tables().fit, 'select * from ' ~ fits) %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{#- The names of an entity type's matchers whose fit of this build replaces a stored one. -#}
{% macro refitted_matchers(entity_type) %}
    {% set query %}
        select distinct today.matcher
        from {{ ref('int_onefold__fit') }} as today
        inner join {{ onefold.history_table('fit') }} as stored
            on today.entity_type = {{ onefold.replayed_type_name('stored.entity_type') }} and today.matcher = stored.matcher
        where today.entity_type = {{ onefold.literal(entity_type) }} and today.fitted_at != stored.fitted_at
        order by 1
    {% endset %}
    {{ return(run_query(query).columns[0].values() if onefold.history_table('fit') else []) }}
{% endmacro %}
