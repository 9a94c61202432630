{#- SQL for the sentence that reports a failed distinction check.
    The first three arguments are SQL expressions. -#}
{% macro distinction_message(record_count, entity_count, anomaly_count, method, field) -%}
    concat(
        {{ record_count }}, ' records were resolved to ',
        {{ entity_count }}, ' distinct entities (', {{ onefold.literal(method) }}, '). ',
        {{ anomaly_count }}, ' of those entities ',
        case when {{ anomaly_count }} = 1 then 'is' else 'are' end,
        ' assigned more than one value of ', {{ onefold.literal(field) }}
    )
{%- endmacro %}


{#- A matcher in words. "least" is the resolver's own least score for it, if any. -#}
{% macro describe_matcher(matcher, least=none) %}
    {% if matcher.kind == 'identifiers' %}
        {{ return('shared identifiers: ' ~ matcher.attributes | join(', ')) }}
    {% elif matcher.kind == 'learned' %}
        {{ return('learned from ' ~ matcher.attributes | join(', ')) }}
    {% elif matcher.kind == 'external' %}
        {{ return('scores from ' ~ matcher.relation.name ~ ', threshold ' ~ (matcher.threshold if least is none else least) | float) }}
    {% endif %}

    {% set exact, weighted = [], [] %}
    {% for field in matcher.target_fields %}
        {% if field.match_type == 'exact' %}
            {% do exact.append(field.field_name) %}
        {% else %}
            {% do weighted.append(field.field_name ~ ' (w=' ~ field.weight | float ~ ('+TF' if field.consider_term_frequency) ~ ')') %}
        {% endif %}
    {% endfor %}
    {{ return(
        ('blocked on [' ~ exact | join(', ') ~ '], ' if exact)
        ~ 'composite threshold ' ~ (matcher.composite_match_threshold if least is none else least) | float
        ~ (': ' ~ weighted | join(', ') if weighted)
    ) }}
{% endmacro %}
