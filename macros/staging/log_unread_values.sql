{#- Says which values were lost for a reason that the user can remedy. -#}
{% macro log_unread_values(rejected_values) %}
    {% if not execute %}
        {{ return('') }}
    {% endif %}
    {% set query %}
        select
            concat(
                'Onefold: ', entity_type, '.', attribute, ' is missing on ', sum(record_count),
                ' record(s), for the reason ', reason, '. ', remedy, ' See onefold__rejected_values.'
            ) as message
        from {{ rejected_values }}
        where remedy is not null
        group by entity_type, attribute, reason, remedy
    {% endset %}
    {% do onefold.log_messages('(' ~ query ~ ')') %}
    {{ return('') }}
{% endmacro %}
