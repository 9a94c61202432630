{% macro all_sources(settings) %}
    {% set sources = [] %}
    {% for entity_type in settings.entity_types.values() %}
        {% do sources.extend(entity_type.sources.values()) %}
    {% endfor %}
    {{ return(sources) }}
{% endmacro %}


{#- The (entity type, source) of each source that has a setting. -#}
{% macro sources_with(setting) %}
    {% set sources = onefold.all_sources(onefold.settings()) | selectattr(setting) | list %}
    {{ return(zip(sources | map(attribute='entity_type'), sources | map(attribute='name')) | list) }}
{% endmacro %}


{#- The name of a source's column in stg_onefold__source_shapes. -#}
{% macro shape_column(source) -%}
    shape_{{ local_md5(tojson([source.entity_type, source.name])) }}
{%- endmacro %}


{#- Whether models are being built, and so can rely on their parents being current. -#}
{% macro is_building() %}
    {{ return(execute and flags.WHICH in ('run', 'build', 'retry') and not onefold.is_other_warehouse()) }}
{% endmacro %}


{#- Each setting of a source that is a column or an expression, as {"path", "text", "is_default"}.
    They are named "key.0", "key.1"..., the same for "former_key", "columns.<name>", "updated_at" and "sequence". -#}
{% macro column_settings(source) %}
    {% set wanted = {} %}
    {% for setting in ('key', 'former_key') %}
        {% for part in source.get(setting) or [] %}
            {% do wanted.update({setting ~ '.' ~ loop.index0: {'path': [setting], 'text': part}}) %}
        {% endfor %}
    {% endfor %}
    {% for name, text in source.columns.items() %}
        {% do wanted.update({'columns.' ~ name: {'path': ['columns', name], 'text': text or name, 'is_default': not text}}) %}
    {% endfor %}
    {% for setting in ('updated_at', 'sequence') if source[setting] %}
        {% do wanted.update({setting: {'path': [setting], 'text': source[setting]}}) %}
    {% endfor %}
    {{ return(wanted) }}
{% endmacro %}


{#- What is read from a source: {"sql", "type"} for each of its column_settings().
    Outside a build, nothing can be looked up and every input counts as text. -#}
{% macro source_inputs(source, shapes) %}
    {% set wanted = onefold.column_settings(source) %}

    {% set shape = '(select ' ~ onefold.shape_column(source) ~ '.* from ' ~ shapes ~ ')' %}
    {% set columns = onefold.describe(shape) if onefold.is_building() else none %}
    {% set seed = onefold.seed_of(source.relation) %}
    {% do onefold.require_intact_seed(seed, columns, onefold.code_columns(source, onefold.settings())) if seed %}
    {% set expressions, selections = [], [] %}
    {% for setting, input in wanted.items() %}
        {% do expressions.append(onefold.column_or_expression(source, input, columns)) %}
        {% do selections.append(expressions[-1] ~ ' as ' ~ onefold.quoted(source.name ~ '.' ~ setting)) %}
    {% endfor %}

    {% set query = 'select\n' ~ selections | join(',\n') ~ '\nfrom ' ~ shape ~ ' ' ~ onefold.source_filter(source) %}
    {% set types = onefold.describe('(' ~ query ~ ')').values() | list if columns else ['string'] * wanted | length %}
    {% set inputs = {} %}
    {% for setting, sql, type in zip(wanted, expressions, types) %}
        {% do inputs.update({setting: {'sql': sql, 'type': onefold.column_type(type)}}) %}
    {% endfor %}
    {{ return(inputs) }}
{% endmacro %}


{#- The names of a source's columns in which 007 is not 7, the key first. -#}
{% macro code_columns(source, settings) %}
    {% set names = source.get('key', []) + (source.get('former_key') or []) %}
    {% for name, text in source.columns.items() %}
        {% set is_code = name in ('edge_id', 'identifier_value') if source.layout == 'identifiers'
            else onefold.attribute_types()[settings.attribute_types[name]].has_edges %}
        {% do names.append(text or name) if is_code %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{#- Spark would read "where (name)" as an alias with a list of columns. -#}
{% macro source_filter(source) -%}
    {{ 'where true and (\n' ~ source.filter ~ '\n)' if source.filter }}
{%- endmacro %}


{% macro column_or_expression(source, input, columns) %}
    {% for column in columns or [] if column | lower == input.text | lower %}
        {{ return(onefold.quoted(column)) }}
    {% endfor %}
    {% for column in columns or [] if onefold.loose_names([column]) == onefold.loose_names([input.text]) %}
        {{ return(onefold.quoted(column)) }}
    {% endfor %}
    {% set is_name = input.get('is_default')
        or modules.re.fullmatch('(?i)(?!case |null$|true$|false$|current_|\\d+$)[\\w ]+', input.text) %}
    {% if not is_name %}
        {{ return('(' ~ input.text ~ ')') }}
    {% elif columns %}
        {% set remedy = " Name the column under the source's columns, or list the attributes that it has under its attributes." %}
        {% do onefold.require_known(input.text, columns, 'column', ([source.path] + input.path) | join('.'), remedy if input.get('is_default') else '') %}
    {% endif %}
    {{ return(onefold.quoted(input.text)) }}
{% endmacro %}
