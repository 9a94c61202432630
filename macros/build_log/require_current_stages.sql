{#- Stops the current model unless the stages before it belong together. -#}
{% macro require_current_stages() %}
    {% set fault = onefold.earliest_fault(onefold.stages_before(model.name)) if onefold.is_building() and not onefold.is_partial_run() %}
    {% if fault %}
        {% do exceptions.raise_compiler_error(
            'Onefold: ' ~ model.name ~ ' was left as it was, because ' ~ fault
            ~ '. Build the package from the start: dbt build --select package:onefold'
        ) %}
    {% endif %}
{% endmacro %}


{#- What is wrong with some stages, or none. The earliest fault is the cause of the later ones. -#}
{% macro earliest_fault(stages) %}
    {% set builds, digests, faults = onefold.last_builds(), onefold.settings_digests(), [] %}
    {% for stage in stages %}
        {% set inputs = onefold.stages_before(stage) %}
        {% set digest = 'resolving_digest' if 'int_onefold__clusters' in [stage] + inputs else 'scoring_digest' %}
        {% if stage not in builds %}
            {% set fault = 'has no finished build on record in this target' %}
        {% elif builds[stage].is_partial %}
            {% set fault = 'was built with --empty or --sample' %}
        {% elif builds[stage][digest] != digests[digest] %}
            {% set fault = 'was built with other settings' %}
        {% elif not onefold.is_view(stage) and not onefold.is_built_after(stage, inputs) %}
            {% set fault = 'is older than a model that it reads' %}
        {% endif %}
        {% do faults.append((inputs | length, stage ~ ' ' ~ fault)) if fault %}
    {% endfor %}
    {{ return((faults | min)[1] if faults else none) }}
{% endmacro %}
