{#- How today's records differ from those of the last accepted build. Both are hashed_records(),
    and may leave out the records that are the same in both. -#}

{#- A mapping for each source that both have: the "old" one, today's "source", and counts.

    "gone" and "edited" are of the old records. "moved" counts the records whose values have passed
    to another existing key, and "rekeyed" those whose values have passed to a new key. -#}
{% macro source_changes(old_sources, old_rows, new_rows) %}
    {% set entity_types, pairs = onefold.settings().entity_types, [] %}
    {% for old in old_sources %}
        {% set type, name = onefold.latest_names(old.entity_type, old.source_name) %}
        {% if name in entity_types.get(type, {}).get('sources', {}) %}
            {% do pairs.append({'old': old, 'source': entity_types[type].sources[name]}) %}
        {% endif %}
    {% endfor %}
    {{ return(onefold._compared_sources(pairs, old_rows, new_rows, 'record_id')) }}
{% endmacro %}


{#- The same for each source that has left the settings and a new one that looks like it. -#}
{% macro likely_renames(old_sources, changes, old_rows, new_rows) %}
    {% set entity_types, pairs, found = onefold.settings().entity_types, [], [] %}
    {% set kept_types = changes | map(attribute='source.entity_type') | list %}
    {% for old in old_sources | reject('in', changes | map(attribute='old') | list) %}
        {% set type = onefold.latest_names(old.entity_type, old.source_name)[0] %}
        {% for source in onefold.all_sources(onefold.settings()) | reject('in', changes | map(attribute='source') | list) %}
            {% if source.entity_type == type or (type not in entity_types and source.entity_type not in kept_types) %}
                {% do pairs.append({'old': old, 'source': source}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% for pair in onefold._compared_sources(pairs, old_rows, new_rows, '_onefold_key_hash') %}
        {% set half = pair.old.record_count / 2 %}
        {#- A long table's rows name their entity type, so under a new name none is read. -#}
        {% set is_same_long_table = pair.source.layout == 'identifiers' and pair.source.name == pair.old.source_name %}
        {% set has_same_keys = is_same_long_table or onefold._keys_hold_a_value(pair, old_rows, new_rows) %}
        {% if has_same_keys or pair.moved + pair.rekeyed > half %}
            {% do found.append(dict(pair, has_same_keys=has_same_keys)) %}
        {% endif %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{% macro _compared_sources(pairs, old_rows, new_rows, key) %}
    {% set queries = [] %}
    {% for pair in pairs %}
        {% do queries.append('select ' ~ loop.index0 ~ ' as place, * from (' ~ onefold._comparison(pair, old_rows, new_rows, key) ~ ')') %}
    {% endfor %}
    {% for row in (run_query(queries | join(' union all ')) if pairs else []) %}
        {% for name in ('gone', 'edited', 'moved', 'rekeyed') %}
            {% do pairs[row.place | int].update({name: row[name] | int}) %}
        {% endfor %}
    {% endfor %}
    {{ return(pairs) }}
{% endmacro %}


{#- A value counts as passed on only as often as it both left a key and reached one. -#}
{% macro _comparison(pair, old_rows, new_rows, key) %}
    {%- set columns = [] %}
    {%- set attributes = onefold.settings().entity_types[pair.source.entity_type].attributes %}
    {%- for name in pair.old.attributes if name in pair.source.attributes and attributes[name].match %}
        {%- do columns.append(onefold.quoted(name)) %}
    {%- endfor %}
    {%- set listed = columns | join(', ') %}
    {%- set content = 'case when coalesce(' ~ listed ~ ', null) is not null then ' ~ onefold.quick_hash(listed) ~ ' end' if columns else 'cast(null as bigint)' %}
    {%- set olds, news = onefold._rows_of(pair, old_rows, new_rows) %}
    select
        coalesce(sum(gone), 0) as gone,
        coalesce(sum(left_count - gone), 0) as edited,
        coalesce(sum(case when content is not null then least(left_count, reached_count - new_count) end), 0) as moved,
        coalesce(sum(case when content is not null then least(left_count, new_count) end), 0) as rekeyed
    from (
        select
            case when sides.is_old then olds.content else news.content end as content,
            count(case when sides.is_old then olds.id end) as left_count,
            count(case when sides.is_old and news.id is null then olds.id end) as gone,
            count(case when not sides.is_old then news.id end) as reached_count,
            count(case when not sides.is_old and olds.id is null then news.id end) as new_count
        from (select {{ key }} as id, {{ content }} as content from {{ olds }}) as olds
        full join (select {{ key }} as id, {{ content }} as content from {{ news }}) as news on olds.id = news.id
        cross join (values (true), (false)) as sides (is_old)
        where olds.id is null or news.id is null or olds.content is distinct from news.content
        group by 1
    )
{% endmacro %}


{#- Whether most of the old keys have the value that they had in some attribute, under any name.
    Unrelated tables share keys such as 1, 2 and 3, so one with few values proves nothing. -#}
{% macro _keys_hold_a_value(pair, old_rows, new_rows) %}
    {% set olds, news = onefold._rows_of(pair, old_rows, new_rows) %}
    {% set size = pair.old.record_count %}
    {% set query %}
        select false
            {%- for name in pair.old.attributes %}
            {%- set value = 'olds.' ~ onefold.quoted(name) %}
            {%- set kept %}case when {{ value }} in (null{% for each in pair.source.attributes %}, news.{{ onefold.quoted(each) }}{% endfor %}) then {{ value }} end{% endset %}
            or (2 * count({{ kept }}) > count({{ value }}) and count(distinct {{ kept }}) >= {{ [size / 10, 20] | min }})
            {%- endfor %}
        from {{ olds }} as olds
        left join {{ news }} as news using (_onefold_key_hash)
    {% endset %}
    {{ return(run_query(query ~ ' limit 1')[0][0]) }}
{% endmacro %}


{% macro _rows_of(pair, old_rows, new_rows) %}
    {{ return((
        '(select * from ' ~ old_rows ~ ' where ' ~ onefold.is_of_sources([(pair.old.entity_type, pair.old.source_name)]) ~ ')',
        '(select * from ' ~ new_rows ~ ' where ' ~ onefold.is_of_sources([(pair.source.entity_type, pair.source.name)]) ~ ')',
    )) }}
{% endmacro %}
