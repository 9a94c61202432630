{#- Seeds pass through spreadsheets, so they are read with more care than other relations. -#}

{#- The seed that a setting names, during a build. -#}
{% macro seed_of(call) %}
    {% set is_known = onefold.is_building() and call.function == 'ref' %}
    {{ return(graph.nodes.get('seed.' ~ call.scope ~ '.' ~ call.name) if is_known else none) }}
{% endmacro %}


{#- Each ref in the settings, which may be a seed, with the name of a key column in it. -#}
{% macro keyed_relations(settings) %}
    {% set relations = [(settings.judgements, 'left_key'), (settings.labels, 'record_key'), (settings.overrides, 'record_key')] %}
    {% for source in onefold.all_sources(settings) + onefold.all_lookups() %}
        {% do relations.append((source.relation, onefold.code_columns(source, settings)[0])) %}
    {% endfor %}
    {% for _, matcher in onefold.external_matchers() %}
        {% do relations.append((matcher.relation, 'left_key')) %}
    {% endfor %}
    {{ return(relations | selectattr('0') | selectattr('0.function', 'eq', 'ref') | list) }}
{% endmacro %}


{#- One form for "Left Key", "LEFT_KEY" and " left_key". -#}
{% macro loose_names(names) %}
    {{ return(names | map('string') | map('trim') | map('lower') | map('replace', ' ', '_') | list) }}
{% endmacro %}


{#- The column that holds each name, and the condition for a row of data.
    Under a title, dbt takes the title for the header and the header for a row. -#}
{% macro seed_layout(seed, relation, names) %}
    {% set top = run_query('select * from ' ~ relation.render() ~ ' limit 20') %}
    {% for header in top.rows | list + [top.column_names] %}
        {% set columns = {} %}
        {% for name, column in zip(onefold.loose_names(header), top.column_names) if name in names %}
            {% do columns.update({name: onefold.quoted(column)}) %}
        {% endfor %}
        {% set missing = names | reject('in', columns) | list %}
        {% if not missing %}
            {% set marker = "replace(lower(trim(cast(" ~ columns[names[1]] ~ " as string))), ' ', '_')" %}
            {{ return({'columns': columns, 'is_data': 'true' if loop.last else marker ~ ' != ' ~ onefold.literal(names[1])}) }}
        {% elif loop.last %}
            {% do exceptions.raise_compiler_error(
                'Onefold: ' ~ seed.original_file_path ~ ' has no column ' ~ missing | join(', ')
                ~ '. Save it with commas and the header ' ~ names | join(',') ~ ', and run dbt build --full-refresh.'
            ) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{#- A seed's cell, without leading spaces or the apostrophe that keeps 007 or =A1 text in a
    spreadsheet. One stands at the start, or where another separator would start a cell. -#}
{% macro seed_text(column) %}
    {% set text = namespace(sql="';' || ltrim(cast(" ~ column ~ ' as string))') %}
    {% for separator in ("';'", 'chr(9)', 'chr(10)', 'chr(13)') %}
        {% set text.sql = 'replace(' ~ text.sql ~ ', ' ~ separator ~ ' || chr(39), ' ~ separator ~ ')' %}
    {% endfor %}
    {{ return('substr(' ~ text.sql ~ ', 2)') }}
{% endmacro %}
