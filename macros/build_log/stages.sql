{#- A stage is one of the package's models, known by its name. -#}
{% macro stage_node(stage) %}
    {{ return(graph.nodes['model.onefold.' ~ stage]) }}
{% endmacro %}


{% macro is_view(stage) %}
    {{ return(onefold.stage_node(stage).config.materialized in ('view', 'onefold_view')) }}
{% endmacro %}


{#- A table in this target, in a stage's schema. Unlike a ref, --defer cannot point it at production.
    With "deferred" it is production's, or none if the command has no such state. -#}
{% macro table_beside(stage, name, deferred=false) %}
    {% set node = graph.nodes.get('model.onefold.' ~ stage, {}) %}
    {% set node = node.get('defer_relation') if deferred else node %}
    {{ return(api.Relation.create(node.database, node.schema, name or node.alias, type='table') if node else none) }}
{% endmacro %}


{% macro table_of(stage, deferred=false) %}
    {{ return(onefold.table_beside(stage, none, deferred)) }}
{% endmacro %}


{% macro built_relations(deferred=false) %}
    {% set relations = [] %}
    {% for stage in onefold.all_stages() if onefold.table_of(stage, deferred) %}
        {% do relations.append(load_relation(onefold.table_of(stage, deferred))) %}
    {% endfor %}
    {{ return(relations | select | list) }}
{% endmacro %}


{% macro all_stages() %}
    {{ return(graph.nodes.values() | selectattr('package_name', 'eq', 'onefold') | selectattr('resource_type', 'eq', 'model') | map(attribute='name') | list) }}
{% endmacro %}


{#- The stages that a stage reads, directly or through others. -#}
{% macro stages_before(stage) %}
    {% set known = onefold.command_memory('stages_before') %}
    {% if stage not in known %}
        {% set found = [] %}
        {% for parent in onefold.stage_node(stage).depends_on.nodes if parent.startswith('model.onefold.') %}
            {% set name = graph.nodes[parent].name %}
            {% do found.extend([name] + onefold.stages_before(name)) %}
        {% endfor %}
        {% do known.update({stage: found | unique | list}) %}
    {% endif %}
    {{ return(known[stage] | list) }}
{% endmacro %}


{#- Whether this command shows the models only some of their rows. -#}
{% macro is_partial_run() %}
    {{ return(true if invocation_args_dict.get('empty') or invocation_args_dict.get('sample') else false) }}
{% endmacro %}


{#- Digests of the settings that decide the entities, and of those that decide the scores. -#}
{% macro settings_digests() %}
    {% set entity_types = onefold.settings().entity_types %}
    {% for entity_type in entity_types.values() %}
        {% do entity_type.pop('survivorship') %}
    {% endfor %}
    {% set resolving = local_md5(tojson(entity_types, sort_keys=true)) %}
    {% for entity_type in entity_types.values() %}
        {% set upstream = entity_type.matchers.values() | map(attribute='through') | list %}
        {% for name in entity_type.resolvers | reject('in', upstream) | list %}
            {% do entity_type.resolvers.pop(name) %}
        {% endfor %}
        {% do entity_type.pop('final_resolver') %}
    {% endfor %}
    {{ return({'resolving_digest': resolving, 'scoring_digest': local_md5(tojson(entity_types, sort_keys=true))}) }}
{% endmacro %}
