{#- Stops the current model unless the stages before it belong together. -#}
{% macro require_current_stages() %}
    {% if not onefold.is_building() or onefold.is_partial_run() %}
        {{ return('') }}
    {% endif %}

    {% set fault = onefold.earliest_fault(onefold.stages_before(model.name)) %}
    {% if fault %}
        {% do exceptions.raise_compiler_error(
            'Onefold: ' ~ model.name ~ ' was left as it was, because ' ~ fault
            ~ '. Build the package from the start: dbt build --select package:onefold'
        ) %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{#- What is wrong with some stages, or none. The earliest fault is the cause of the later ones. -#}
{% macro earliest_fault(stages) %}
    {% set stamps, digests = onefold.latest_stamps(), onefold.settings_digests() %}
    {% set faults = [] %}
    {% for stage in stages %}
        {% set inputs = onefold.stages_before(stage) %}
        {% set fault = onefold._stage_fault(stage, inputs, stamps, digests) %}
        {% do faults.append((inputs | length, stage ~ ' ' ~ fault)) if fault %}
    {% endfor %}
    {{ return((faults | min)[1] if faults else none) }}
{% endmacro %}


{% macro _stage_fault(stage, inputs, stamps, digests) %}
    {% set digest = 'resolving_digest' if 'int_onefold__clusters' in [stage] + inputs else 'scoring_digest' %}
    {% if stage not in stamps %}
        {{ return('has no finished build on record in this target') }}
    {% elif stamps[stage].is_partial %}
        {{ return('was built with --empty or --sample') }}
    {% elif stamps[stage][digest] != digests[digest] %}
        {{ return('was built with other settings') }}
    {% elif not onefold.is_view(stage) and not onefold.follows(stage, inputs, stamps) %}
        {{ return('is older than a model that it reads') }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}
