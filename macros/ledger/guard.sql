{#- The commit refuses what looks like an accident. A share is judged from 1,000 records up,
    and values that pass between keys from 20 up. -#}

{% macro refuse_commit(problems) %}
    {% if problems %}
        {% do exceptions.raise_compiler_error(
            'Onefold: nothing was committed.\n' ~ problems | unique(case_sensitive=true) | join('\n')
            ~ "\nIf the change is right as it is, accept it once by running the same command with --vars '{max_changed_share: 1}'"
        ) %}
    {% endif %}
{% endmacro %}


{#- Refuses a rename or a new key that the settings do not declare. Returns source_changes(). -#}
{% macro require_declared_changes(records) %}
    {% if not records or not records.old or onefold._is_accepted_once() %}
        {{ return([]) }}
    {% endif %}
    {% set old_rows, new_rows = records.old, records.new %}
    {% set old_sources, problems = onefold.committed_sources(), [] %}
    {% set changes = onefold.source_changes(old_sources, old_rows, new_rows) %}
    {% set renames = onefold.likely_renames(old_sources, changes, old_rows, new_rows) %}
    {#- Sources that hold the same people look like each other's renames. The closest pair wins. -#}
    {% set taken = [] %}
    {% for rename in renames | sort(attribute='gone,edited') | sort(attribute='has_same_keys', reverse=true) %}
        {% if rename.old not in taken and rename.source not in taken %}
            {% do problems.extend(onefold._rename_problems(rename)) %}
            {% do taken.extend([rename.old, rename.source]) %}
        {% endif %}
    {% endfor %}
    {% for change in changes if onefold._has_new_key(change) %}
        {% do problems.append(onefold._new_key_problem(change)) %}
    {% endfor %}
    {% do onefold.refuse_commit(problems) %}
    {{ return(changes) }}
{% endmacro %}


{#- A project that allows any share still wants to hear of a rename. -#}
{% macro _is_accepted_once() %}
    {% set given = invocation_args_dict.get('vars') or {} %}
    {{ return(given.get('max_changed_share', (given.get('onefold') or {}).get('max_changed_share')) == 1) }}
{% endmacro %}


{% macro _rename_problems(rename) %}
    {% set old, source, problems = rename.old, rename.source, [] %}
    {% set type, name = onefold.latest_names(old.entity_type, old.source_name) %}
    {% for noun, former, today, path in [
        ('entity type', type, source.entity_type, 'vars.onefold.entity_types.' ~ source.entity_type),
        ('source', name, source.name, source.path),
    ] if former != today %}
        {% do problems.append(
            'The ' ~ noun ~ " '" ~ former ~ "' seems to have been renamed to '" ~ today ~ "', which would give its records new ids. "
            ~ 'To keep them, add this line under ' ~ path ~ ':\n  formerly: ' ~ onefold._as_yaml([former])
        ) %}
    {% endfor %}
    {{ return(problems + ([] if rename.has_same_keys else [onefold._new_key_problem(rename)])) }}
{% endmacro %}


{#- Events come and go with the same values all the time, so only their key setting counts. -#}
{% macro _has_new_key(change) %}
    {% set size, share = change.old.record_count, [onefold.settings().max_changed_share, 0.5] | min %}
    {% if change.old.key_setting not in (none, onefold.key_setting(change.source)) or onefold._is_rekeyed_now(change.source) %}
        {{ return([change.gone, change.moved] | max > share * size) }}
    {% endif %}
    {{ return(not change.source.events and change.rekeyed > ([size / 2, 1] | max if change.rekeyed < 20 else share * size)) }}
{% endmacro %}


{% macro _is_rekeyed_now(source) %}
    {{ return([source.entity_type, source.name] in onefold.name_history().rekeyed) }}
{% endmacro %}


{% macro _new_key_problem(change) %}
    {% set source, old_key = change.source, change.old.key_setting %}
    {% if onefold._is_rekeyed_now(source) %}
        {{ return(
            'The former_key of ' ~ onefold._title_of(source) ~ ' does not give the keys that its records had in the last build. '
            ~ 'Correct it, or remove it if the key has not changed.'
        ) }}
    {% endif %}
    {% set is_known = old_key and old_key != onefold.key_setting(source) %}
    {{ return(
        'The key of ' ~ onefold._title_of(source) ~ ' seems to have changed, which would give its records new ids. '
        ~ 'To keep them, add this line under ' ~ source.path ~ ':\n  former_key: '
        ~ (onefold._as_yaml(fromjson(old_key)) if is_known else '<the column or expression that gives the old key>')
        ~ ('\nEach former_key is applied once. To apply the same column again, put it in brackets.' if source.former_key)
    ) }}
{% endmacro %}


{#- The problems of a commit whose "events" are drafted. With none, no record changes its entity. -#}
{% macro require_plausible_change(ledger, events, changes) %}
    {% set most, problems = onefold.settings().max_changed_share, [] %}
    {% for change in changes %}
        {% set source, size = change.source, change.old.record_count %}
        {% set type_size = changes | selectattr('source.entity_type', 'eq', source.entity_type) | rejectattr('source.events') | sum(attribute='old.record_count') %}
        {% if change.moved > most * size and (type_size >= 1000 or change.moved >= [size / 2, 20] | max) %}
            {% do problems.append(
                'In ' ~ onefold._title_of(source) ~ ', {:,} of {:,} keys now hold the values that other keys held, '.format(change.moved, size)
                ~ 'so their ids would pass to other entities. Its key, ' ~ fromjson(onefold.key_setting(source)) | join(', ')
                ~ ', must stay with its row, which one from row_number() does not. Restore the old keys, and move to a lasting one with former_key.'
            ) %}
        {% elif not source.events and size >= 1000 and change.gone > [most, 0.5] | max * size %}
            {% do problems.append('{:,} of the {:,} records of '.format(change.gone, size) ~ onefold._title_of(source) ~ ' are gone.') %}
        {% endif %}
    {% endfor %}

    {% for row in (run_query(onefold._changes_by_type(ledger, events)) if events else []) %}
        {% set existing, gone, regrouped = (row.existing, row.gone, row.regrouped) | map('int') %}
        {% if existing >= 1000 and (gone + regrouped) / existing > most %}
            {% set edited = changes | selectattr('source.entity_type', 'eq', row.entity_type) | sum(attribute='edited') %}
            {% do problems.append(
                "The entity type '" ~ row.entity_type ~ "' changes by more than max_changed_share (" ~ most ~ '). '
                ~ 'Of {:,} records, {:,} are gone and {:,} would change entity. '.format(existing, gone, regrouped)
                ~ onefold._likely_cause(row.entity_type, gone + edited > most * existing)
            ) %}
        {% endif %}
    {% endfor %}
    {% do onefold.refuse_commit(problems) %}
{% endmacro %}


{% macro _changes_by_type(ledger, events) %}
    select entity_type, existing, regrouped, ended - regrouped as gone
    from (
        select entity_type, count(*) as ended, count(related_entity_id) as regrouped
        from {{ events }}
        where event_type = 'MEMBERSHIP_ENDED' and not is_event
        group by entity_type
    )
    inner join (
        select {{ onefold.replayed_type_name('entity_type') }} as entity_type, sum({{ onefold.membership_change() }}) as existing
        from {{ onefold.committed_events(ledger) }}
        where not is_event
        group by 1
    ) using (entity_type)
    order by entity_type
{% endmacro %}


{% macro _likely_cause(entity_type, has_other_data) %}
    {% set today = onefold.settings_digests().resolving_digest %}
    {% if has_other_data %}
        {{ return('Many source rows were removed or edited, so check that every source is complete and correct.') }}
    {% endif %}
    {% set refitted = onefold.refitted_matchers(entity_type) | join("', '") %}
    {% if onefold.last_builds().get('onefold__ledger', {}).get('resolving_digest', today) != today %}
        {{ return('The settings have changed since the last build' ~ (", and with them the refit of matcher '" ~ refitted ~ "'" if refitted) ~ '.') }}
    {% elif refitted %}
        {{ return("The cause is the refit of matcher '" ~ refitted ~ "': few of these records were edited, but they are now weighed differently.") }}
    {% endif %}
    {{ return('Few of them were edited, so check the new records and the judgements.') }}
{% endmacro %}


{% macro _title_of(source) %}
    {{ return("the source '" ~ source.name ~ "' of '" ~ source.entity_type ~ "'") }}
{% endmacro %}


{#- One text, or a list of several, as a setting's value. -#}
{% macro _as_yaml(texts) %}
    {% set is_plain = modules.re.fullmatch('\\w+', texts[0]) and fromyaml(texts[0]) == texts[0] %}
    {{ return(tojson(texts) if texts | length > 1 else texts[0] if is_plain else tojson(texts[0])) }}
{% endmacro %}
