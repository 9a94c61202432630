{#- Every model's post-hook. It notes when, how and with which settings the stage was built. -#}
{% macro stamp_stage() %}
    {#- One stage runs before all others, so that two threads never both begin the stamps. -#}
    {% if model.name != 'stg_onefold__source_shapes' %}
        {% do ref('stg_onefold__source_shapes') %}
    {% endif %}
    {% if onefold.is_cloning() %}
        {% do onefold.clone_stamps() if model.name == 'stg_onefold__source_shapes' %}
    {% elif execute %}
        {% set stamps = onefold._stamps() %}
        {% set stamp = dict(
            onefold.settings_digests(),
            build_order=([0] + stamps | map(attribute='build_order') | list) | max + 1,
            stage=model.name,
            is_partial=onefold.is_partial_run(),
            code_digest=onefold.code_digest(),
        ) %}
        {% do onefold.write_stamp(stamp) %}
        {% do stamps.append(stamp) %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{% macro code_digest() %}
    {{ return(local_md5(model.compiled_code)) }}
{% endmacro %}


{#- A mapping from each stage to its last stamp, or to that of its last build on all rows. -#}
{% macro latest_stamps(only_whole=false) %}
    {% set latest = {} %}
    {% for stamp in onefold._stamps() | sort(attribute='build_order') if not (only_whole and stamp.is_partial) %}
        {% do latest.update({stamp.stage: stamp}) %}
    {% endfor %}
    {{ return(latest) }}
{% endmacro %}


{% macro _stamps() %}
    {% set memory = onefold.command_memory('stamps') %}
    {{ return(memory.get('stamps') or memory.setdefault('stamps', onefold.read_stamps() + onefold._deferred_stamps())) }}
{% endmacro %}


{#- Under --defer, a stage that this target lacks is read from production, and so is its stamp. -#}
{% macro _deferred_stamps() %}
    {% set stamps = [] %}
    {% for stamp in onefold.read_stamps(deferred=true) %}
        {% set own = onefold.table_of(stamp.stage) %}
        {% do stamps.append(stamp) if own and not load_relation(own) %}
    {% endfor %}
    {{ return(stamps) }}
{% endmacro %}


{#- Whether a stage was built on all rows, after each of the others was. -#}
{% macro follows(stage, others, stamps) %}
    {% for each in [stage] + others %}
        {% if each not in stamps or stamps[each].is_partial or stamps[each].build_order > stamps[stage].build_order %}
            {{ return(false) }}
        {% endif %}
    {% endfor %}
    {{ return(true) }}
{% endmacro %}
