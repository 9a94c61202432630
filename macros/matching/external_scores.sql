{#- Each external matcher, as (entity type, matcher). -#}
{% macro external_matchers() %}
    {% set found = [] %}
    {% for entity_type in onefold.settings().entity_types.values() %}
        {% for matcher in entity_type.matchers.values() if matcher.kind == 'external' %}
            {% do found.append((entity_type, matcher)) %}
        {% endfor %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{#- Refuses pairs that cannot be read, and reports those whose records are gone. -#}
{% macro check_external_scores(scores) %}
    {% for entity_type, matcher in onefold.external_matchers() if execute and not onefold.is_partial_run() %}
        {% set title = "Onefold: matcher '" ~ matcher.name ~ "' of '" ~ entity_type.name ~ "'" %}
        {% set query %}
            select
                case
                    when not {{ onefold.is_among('left_source', entity_type.sources) }} then 'source'
                    when not {{ onefold.is_among('right_source', entity_type.sources) }} then 'source'
                    when not coalesce(score between 0 and 1, false) then 'score'
                    when left_id is null or right_id is null then 'key'
                    else 'none'
                end as fault,
                count(*) as pair_count,
                min(concat(
                    {%- for column in ('left_source', 'left_key', 'right_source', 'right_key') %}
                    coalesce({{ column }}, 'null'), ', ',
                    {%- endfor %}
                    coalesce(written_score, 'null')
                )) as example
            from {{ scores }}
            where entity_type = {{ onefold.literal(entity_type.name) }} and matcher = {{ onefold.literal(matcher.name) }}
            group by fault
        {% endset %}
        {% set faults = {} %}
        {% for row in run_query(query) %}
            {% do faults.update({row.fault: ' has ' ~ row.pair_count ~ ' pair(s), such as (' ~ row.example ~ '), '}) %}
        {% endfor %}

        {% if 'source' in faults %}
            {% do exceptions.raise_compiler_error(
                title ~ faults.source ~ 'with an unknown source. left_source and right_source must each be one of: '
                ~ entity_type.sources | join(', ') ~ '.'
            ) %}
        {% elif 'score' in faults %}
            {% do exceptions.raise_compiler_error(
                title ~ faults.score ~ 'whose score is not a number from 0 to 1. Rescale the scores, or leave these rows out.'
            ) %}
        {% elif 'key' in faults and 'none' not in faults %}
            {% do exceptions.raise_compiler_error(
                title ~ faults.key ~ 'and none names two records that exist. Write the keys as record_key shows them '
                ~ 'in onefold__observations. A seed needs column_types to keep leading zeros.'
            ) %}
        {% elif 'key' in faults %}
            {% do log(title ~ faults.key ~ 'that name a record which does not exist. They are ignored.', info=true) %}
        {% endif %}
    {% endfor %}
    {{ return('') }}
{% endmacro %}
