{#- The build log has an entry for each model's last build: its place in the order of builds,
    whether it saw all rows, digests of its settings and its SQL, and the command that last changed its rows. -#}

{#- Every model's post-hook. -#}
{% macro log_build() %}
    {#- All models follow the first, so that two threads never both create the log. -#}
    {% set is_first = model.name == onefold.first_stage() %}
    {% do ref(onefold.first_stage()) if not is_first %}

    {% if onefold.is_cloning() %}
        {% set original = load_relation(onefold.build_log_table(deferred=true)) if is_first %}
        {% do onefold.store_table(onefold.build_log_table(), 'select * from ' ~ original) if original %}
    {% elif execute and not (onefold.is_partial_run() and model.name == 'onefold__ledger') %}
        {% set plan = onefold.update_plan() %}
        {% set entry = dict(
            onefold.settings_digests(),
            stage=model.name,
            build_order=(onefold.last_builds().values() | map(attribute='build_order') | max | default(0)) + 1,
            is_partial=onefold.is_partial_run(),
            code_digest=local_md5(model.compiled_code),
            layout_digest=plan.get('layout_digest'),
            input_changes=plan.get('input_changes'),
            changed_by=plan.is_kept and onefold.last_builds().get(model.name, {}).get('changed_by') or invocation_id,
        ) %}
        {% do adapter.dispatch('write_log_entry', 'onefold')(entry) %}
        {% do onefold.command_memory('build log').entries.update({model.name: entry}) %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{#- A mapping from each stage to its entry. Under --defer, a stage that this target lacks has production's. -#}
{% macro last_builds() %}
    {% set memory = onefold.command_memory('build log') %}
    {% if 'entries' not in memory %}
        {% set entries = {} %}
        {% for deferred in (false, true) if onefold.build_log_table(deferred) %}
            {% for entry in adapter.dispatch('read_build_log', 'onefold')(deferred) if onefold.table_of(entry.stage) %}
                {% do entries.update({entry.stage: entry}) if not (deferred and load_relation(onefold.table_of(entry.stage))) %}
            {% endfor %}
        {% endfor %}
        {% do memory.setdefault('entries', entries) %}
    {% endif %}
    {{ return(memory.entries.copy()) }}
{% endmacro %}


{#- Whether a stage was built on all rows, after each of the others was. -#}
{% macro is_built_after(stage, others) %}
    {% set builds = onefold.last_builds() %}
    {% for each in [stage] + others %}
        {% if each not in builds or builds[each].is_partial or builds[each].build_order > builds[stage].build_order %}
            {{ return(false) }}
        {% endif %}
    {% endfor %}
    {{ return(true) }}
{% endmacro %}


{#- After this, nothing is committed or published until the package is built from the start. -#}
{% macro clear_build_log() %}
    {% do adapter.dispatch('clear_build_log', 'onefold')() %}
{% endmacro %}


{% macro build_log_table(deferred=false) %}
    {{ return(onefold.table_beside('stg_onefold__source_shapes', 'int_onefold__build_log', deferred)) }}
{% endmacro %}
