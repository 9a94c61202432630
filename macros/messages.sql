{#- The first lines of the "message" column of a relation or subquery. -#}
{% macro messages(rows) %}
    {{ return(run_query('select message from ' ~ rows ~ ' order by message limit 20').columns[0].values()) }}
{% endmacro %}


{% macro log_messages(rows) %}
    {% for message in onefold.messages(rows) %}
        {% do log(message, info=true) %}
    {% endfor %}
{% endmacro %}
