{#- A query that gives the same rows, for one whose CTEs read each other many times over.
    Call drop_steps() once it has run. -#}
{% macro in_steps(query) %}
    {{ return(adapter.dispatch('in_steps', 'onefold')(query)) }}
{% endmacro %}

{% macro default__in_steps(query) %}
    {{ return(query) }}
{% endmacro %}

{#- Spark runs a CTE again at each use, which here could take thousands of scans.
    So an outermost CTE that is read several times becomes a table. -#}
{% macro spark__in_steps(query) %}
    {% set steps, cte = {}, namespace(depth=0, opening=none, rest=0) %}
    {% set tokens = "'(?:[^'\\\\]|\\\\.)*'|--.*|(?P<open>(?:\\b(?P<name>\\w+) as )?\\()|(?P<close>\\))" %}
    {% for token in modules.re.finditer(tokens, query) if token.lastgroup %}
        {% set cte.opening = token if cte.depth == 0 else cte.opening %}
        {% set cte.depth = cte.depth + (1 if token['open'] else -1) %}
        {% if cte.depth == 0 and cte.opening['name'] %}
            {% set name = cte.opening['name'] %}
            {% set cte.rest = token.end() %}
            {% set body = onefold._after_steps(steps, query[cte.opening.end():token.start()]) %}
            {% set is_shared = modules.re.findall('\\b(?:from|join)\\s+' ~ name ~ '\\b', query[cte.rest:]) | length > 1 %}
            {% do steps.update({name: 'select * from ' ~ onefold.stored_step(name, body) if is_shared else body}) %}
        {% endif %}
    {% endfor %}
    {{ return(onefold._after_steps(steps, query[cte.rest:])) }}
{% endmacro %}

{% macro _after_steps(steps, query) %}
    {%- for name, body in steps.items() if modules.re.search('\\b' ~ name ~ '\\b', query) %}
    {{ 'with' if loop.first else ',' }} {{ name }} as ({{ body }})
    {%- endfor %}
    select * from ({{ query }}
    )
{% endmacro %}


{#- Stores a query's rows until drop_steps(), and returns their table. -#}
{% macro stored_step(name, query) %}
    {% set table = adapter.dispatch('stored_step', 'onefold')('int_onefold__step_' ~ model.name.partition('__')[2] ~ '_' ~ name, query) %}
    {% do onefold.command_memory('steps of ' ~ model.name).update({name: table}) %}
    {{ return(table) }}
{% endmacro %}

{% macro default__stored_step(name, query) %}
    {% do onefold.run_statements(name, ['create or replace temp table ' ~ name ~ ' as (\n' ~ query ~ '\n)']) %}
    {{ return(name) }}
{% endmacro %}

{% macro spark__stored_step(name, query) %}
    {% set table = onefold.table_beside('stg_onefold__source_shapes', name) %}
    {% do onefold.run_statements(name, onefold.filling_statements(table, query)) %}
    {{ return(table) }}
{% endmacro %}


{% macro drop_steps() %}
    {% for name, table in onefold.command_memory('steps of ' ~ model.name).items() %}
        {% do onefold.run_statements(name, ['drop table if exists ' ~ table]) %}
    {% endfor %}
{% endmacro %}


{#- In how many batches to take a query over some rows, so that it fits in memory. -#}
{% macro batch_count(rows) %}
    {{ return(adapter.dispatch('batch_count', 'onefold')(rows)) }}
{% endmacro %}

{#- Each batch reads its inputs again, so there are few. -#}
{% macro default__batch_count(rows) %}
    {{ return([run_query('select count(*) from ' ~ rows)[0][0] | int // 400000 + 1, 4] | min) }}
{% endmacro %}

{% macro spark__batch_count(rows) %}
    {{ return(1) }}
{% endmacro %}
