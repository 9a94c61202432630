{#- A record's id is hashed from the first names of its entity type and source, so that a rename
    changes no id. The ledger remembers the names, which lets "formerly" be deleted. -#}

{#- The ledger's history of names, continued by today's settings.

    "entity_types" has an entry for each, with an entry for each of its "sources". An entry has all
    its "names" with the latest last, and the one that it is "hashed_as". A source's "former_keys"
    has a digest of each former_key that was applied.
    "renamed" and "rekeyed" list the sources whose change is yet to be committed. -#}
{% macro name_history() %}
    {% set memory = onefold.command_memory('name history') %}
    {% if 'today' not in memory %}
        {% do memory.update({'today': onefold._continued_name_history()}) %}
    {% endif %}
    {{ return(memory.today) }}
{% endmacro %}


{% macro recorded_name_history() %}
    {% set memory = onefold.command_memory('name history') %}
    {% if 'recorded' not in memory %}
        {% set ledger = onefold.history_table('ledger') if execute %}
        {% set rows = run_query(
            'select decision from ' ~ onefold.committed_events(ledger) ~ " where event_type = 'NAMES_CHANGED' order by seq desc limit 1"
        ) if ledger else [] %}
        {% do memory.setdefault('recorded', rows[0][0] if rows | length else '[]') %}
    {% endif %}
    {{ return(fromjson(memory.recorded)) }}
{% endmacro %}


{% macro remember_names_as_recorded() %}
    {% do onefold.command_memory('name history').update({'recorded': tojson(onefold.name_history().entity_types)}) %}
{% endmacro %}


{% macro _continued_name_history() %}
    {% set history = {'entity_types': onefold.recorded_name_history(), 'renamed': [], 'rekeyed': []} %}
    {% set entity_types = onefold.settings().entity_types if execute else {} %}
    {% set has_formerly = (entity_types.values() | list + onefold.all_sources({'entity_types': entity_types})) | selectattr('formerly') | list %}
    {% set built = onefold.committed_sources() if has_formerly else [] %}

    {% for entity_type in entity_types.values() %}
        {% set path = 'vars.onefold.entity_types.' ~ entity_type.name %}
        {% set own, last_name = onefold._continue_names(
            history.entity_types, entity_type, entity_types, built | map(attribute='entity_type') | list, path
        ) %}
        {% set built_names = built | selectattr('entity_type', 'in', own.names) | map(attribute='source_name') | list %}
        {% for source in entity_type.sources.values() %}
            {% set entry, last_source_name = onefold._continue_names(
                own.setdefault('sources', []), source, entity_type.sources, built_names, source.path
            ) %}
            {% if (last_name, last_source_name) != (entity_type.name, source.name) %}
                {% do history.renamed.append([[last_name, last_source_name], [entity_type.name, source.name]]) %}
            {% endif %}
            {% set digest = local_md5(tojson(source.former_key)) %}
            {% if entry.setdefault('former_keys', [])[-1:] != [digest] and source.former_key %}
                {% do entry.former_keys.append(digest) %}
                {% do history.rekeyed.append([entity_type.name, source.name]) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(history) }}
{% endmacro %}


{#- Finds or adds the entry of an entity type or a source, and returns it with its name before today.
    "siblings" are the names in the settings, and "built" those of the last accepted build. -#}
{% macro _continue_names(entries, setting, siblings, built, path) %}
    {% set name, formerly = setting.name, setting.formerly or setting.name %}
    {% set own, former = onefold.entry_named(entries, name), onefold.entry_named(entries, formerly) %}
    {% set is_known = own or name in built %}
    {% set first_name = name if is_known else formerly %}
    {% set entry = own or (former if not is_known) or {'names': [first_name], 'hashed_as': first_name} %}
    {% do entries.append(entry) if entry not in entries %}

    {% set is_new_alias = formerly not in entry.names %}
    {% if is_new_alias and (former or formerly in built) %}
        {% do onefold.refuse(
            path ~ '.formerly', "'" ~ name ~ "' and '" ~ formerly ~ "' each have a history of their own, so this is no rename. Remove formerly."
        ) %}
    {% endif %}
    {% set last_name = entry.names[-1] %}
    {% do entry.update({'names': (entry.names + [formerly]) | reject('eq', name) | unique(case_sensitive=true) | list + [name]}) %}
    {% for other in entry.names[:-1] if other in siblings %}
        {% do onefold.refuse(
            path,
            "'" ~ name ~ "' and '" ~ other ~ "' are names of the same records, and judgements may use either. "
            ~ 'A former name cannot be used again, so give the newer one a name of its own.'
        ) %}
    {% endfor %}
    {{ return((entry, last_name)) }}
{% endmacro %}


{% macro entry_named(entries, name) %}
    {% for entry in entries if name in entry.names %}
        {{ return(entry) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#- The latest (entity type, source) for any names that the two have had. -#}
{% macro latest_names(entity_type, source_name) %}
    {% set own = onefold.entry_named(onefold.name_history().entity_types, entity_type) or {'names': [entity_type], 'sources': []} %}
    {{ return([own.names[-1], (onefold.entry_named(own.sources, source_name) or {'names': [source_name]}).names[-1]]) }}
{% endmacro %}


{#- SQL for the latest name of an entity type that may have a former one. -#}
{% macro latest_type_name(text, entity_types) -%}
    {%- set branches = {} -%}
    {%- for entry in entity_types if entry.names | length > 1 -%}
        {%- do branches.update({onefold.is_among(text, entry.names): onefold.literal(entry.names[-1])}) -%}
    {%- endfor -%}
    {{ onefold.case_of(branches, text) }}
{%- endmacro %}


{#- The same for a source, given SQL for the latest name of its entity type. -#}
{% macro latest_source_name(text, entity_type) -%}
    {%- set branches = {} -%}
    {%- for own in onefold.name_history().entity_types -%}
        {%- for entry in own.sources if entry.names | length > 1 -%}
            {%- set condition = entity_type ~ ' = ' ~ onefold.literal(own.names[-1]) ~ ' and ' ~ onefold.is_among(text, entry.names) -%}
            {%- do branches.update({condition: onefold.literal(entry.names[-1])}) -%}
        {%- endfor -%}
    {%- endfor -%}
    {{ onefold.case_of(branches, text) }}
{%- endmacro %}


{#- Whether a row is of one of some (entity type, source). Spark would read "where (false)" as an alias. -#}
{% macro is_of_sources(sources, source_name='source_name', entity_type='entity_type') -%}
    (1 = 0{% for type, name in sources %} or {{ entity_type }} = {{ onefold.literal(type) }} and {{ source_name }} = {{ onefold.literal(name) }}{% endfor %})
{%- endmacro %}


{#- "branches" maps each condition to its result. -#}
{% macro case_of(branches, otherwise='null') -%}
    {%- if not branches %}{{ return(otherwise) }}{% endif -%}
    case {% for condition, result in branches.items() %}when {{ condition }} then {{ result }} {% endfor %}else {{ otherwise }} end
{%- endmacro %}
