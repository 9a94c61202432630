{#- Refuses judgements that cannot be read, and reports those that have no effect. -#}
{% macro check_judgements(judgements) %}
    {% if not onefold.is_building() or not onefold.settings().judgements %}
        {{ return('') }}
    {% endif %}

    {% set unreadable %}
        select description as message
        from {{ judgements }}
        where coalesce(verdict, '') not in ('same', 'different', 'related')
    {% endset %}
    {% set lines = onefold.messages('(' ~ unreadable ~ ')') %}
    {% if lines %}
        {% do exceptions.raise_compiler_error(
            'Onefold: a verdict must be same, different or related. Correct these judgements:\n' ~ lines | join('\n')
        ) %}
    {% endif %}

    {% set idle %}
        select
            'Onefold: a judgement names ' || case
                {%- for column, names in onefold.names_in_settings().items() if column != 'source_name' %}
                when not {{ onefold.is_among(column, names) }}
                    then concat_ws('', 'the {{ column }} "', {{ column }}, '", which the settings do not have')
                {%- endfor %}
                else 'a record that does not exist or an event with no identifier'
            end || ', and is ignored: ' || description as message
        from {{ judgements }}
        where not is_applied
    {% endset %}
    {% do onefold.log_messages('(' ~ idle ~ ')') %}
    {{ return('') }}
{% endmacro %}
