{#- Refuses a commit that looks like an accident: many records regrouped or gone, with no setting changed. -#}
{% macro require_plausible_change(ledger, events, last_commit, settings_digest) %}
    {% set least_records = 1000 %}

    {#- A change of settings that regrouped nothing left no commit, but it left a stamp. -#}
    {% set last_build = onefold.latest_stamps(only_whole=true).get('onefold__ledger', {}) %}
    {% if settings_digest != last_build.get('resolving_digest', last_commit.get('settings_digest')) %}
        {{ return('') }}
    {% endif %}

    {% set query %}
        select
            (select coalesce(sum({{ onefold.membership_change() }}), 0) from {{ onefold.committed_events(ledger) }} where not is_event) as existing,
            regrouped,
            ended - regrouped as gone
        from (
            select count(*) as ended, count(related_entity_id) as regrouped
            from {{ events }}
            where event_type = 'MEMBERSHIP_ENDED' and not is_event
        )
    {% endset %}
    {% set existing, regrouped, gone = run_query(query)[0] | map('int') %}
    {% set most = onefold.settings().max_changed_share %}
    {% if existing >= least_records and (regrouped + gone) / existing > most %}
        {% do exceptions.raise_compiler_error(
            'Onefold: nothing was committed. Of {:,} records, {:,} are gone and {:,} would change entity, with no setting changed. '.format(existing, gone, regrouped)
            ~ 'That is more than max_changed_share (' ~ most ~ '). Check that every source is complete. '
            ~ "If the change is right, accept it once by running the same command with --vars '{max_changed_share: 1}'"
        ) %}
    {% endif %}
{% endmacro %}
