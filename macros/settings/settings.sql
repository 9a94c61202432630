{#- The user's settings: checked, with every default filled in. dbt parses again whenever a var changes,
    so they are checked then, and read from the manifest afterwards. Each caller gets its own copy. -#}
{% macro settings() %}
    {% set first = graph.nodes.get('model.onefold.stg_onefold__source_shapes') if execute %}
    {% set kept = first.config.column_types if first else onefold.command_memory('settings') %}
    {% if 'onefold_settings' not in kept %}
        {% do kept.update({'onefold_settings': tojson(onefold._completed_settings())}) %}
    {% endif %}
    {{ return(fromjson(kept.onefold_settings)) }}
{% endmacro %}


{% macro _completed_settings() %}
    {% set top = onefold.conform(onefold._given_settings(), onefold.settings_schema(), 'vars.onefold') %}
    {% set attribute_types = {} %}
    {% for entity_type in top.entity_types.values() %}
        {% set path = 'vars.onefold.entity_types.' ~ entity_type.name %}
        {% do onefold.complete_attributes(entity_type, top.edge_quality, attribute_types, path) %}
        {% do onefold.complete_sources(entity_type, path) %}
        {% do onefold.complete_objective(entity_type, path) %}
        {% do onefold.complete_survivorship(entity_type, path) %}
        {% do onefold.complete_matchers(entity_type, path) %}
        {% do onefold.complete_resolvers(entity_type, path) %}
    {% endfor %}
    {% for key in ('judgements', 'labels', 'overrides') if top[key] %}
        {% do top.update({key: onefold.parse_relation(top[key], 'vars.onefold.' ~ key)}) %}
    {% endfor %}
    {% do top.update({'attribute_types': attribute_types}) %}
    {{ return(top) }}
{% endmacro %}


{#- dbt replaces a var whole, so the project's and the command line's are merged here. -#}
{% macro _given_settings() %}
    {% set keys = onefold.settings_schema().has %}
    {% set command_line = invocation_args_dict.get('vars') or {} %}
    {% set layers = [var('onefold_demo') if project_name == 'onefold' else {}] %}

    {#- An "onefold" on the command line hides the project's, all but its single keys. -#}
    {% if 'onefold' in command_line %}
        {% for key in keys if var.has_var(key) %}
            {% do layers.append({key: var(key)}) %}
        {% endfor %}
    {% endif %}
    {% do layers.append(var('onefold', {}) or {}) %}
    {% for key in keys if key in command_line %}
        {% do layers.append({key: command_line[key]}) %}
    {% endfor %}

    {% set given = {} %}
    {% for layer in layers %}
        {% if layer is not mapping %}
            {{ return(layer) }}
        {% endif %}
        {% do given.update(onefold._merged(given, layer)) %}
    {% endfor %}

    {% set nexus = var('nexus', {}) %}
    {% if 'edge_quality' not in given and nexus is mapping and 'edge_quality' in nexus %}
        {% set theirs = onefold.conform(nexus.edge_quality, keys.edge_quality, 'vars.nexus.edge_quality') %}
        {% do given.update({'edge_quality': theirs}) %}
    {% endif %}
    {{ return(given) }}
{% endmacro %}


{% macro _merged(base, override) %}
    {% set merged = dict(base) %}
    {% for key, value in override.items() %}
        {% set is_nested = value is mapping and merged.get(key) is mapping %}
        {% do merged.update({key: onefold._merged(merged[key], value) if is_nested else value}) %}
    {% endfor %}
    {{ return(merged) }}
{% endmacro %}


{#- state:modified compares a model's config and no vars, so the first model's config gets
    the settings. A project's own +meta or hooks would hide it there. Only seeds read column_types.
    The model must not call config() itself, or dbt may compare the text of that call instead. -#}
{% macro expose_settings_to_state() %}
    {% do config(column_types={'onefold_settings': tojson(onefold.settings())}) %}
{% endmacro %}
