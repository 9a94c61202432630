{#- A record's id is the hash of its first key. After a change of key, the ledger leads from the
    hash of the new key to that id. Each macro reads the column entity_type. -#}

{#- The hash of a source's key of today, or of the one that it had "age" changes ago.
    The number of changes is part of it, since old and new keys may be the same texts. -#}
{% macro key_hash(source_name, record_key, age=0) -%}
    {%- set names, numbers = {}, {} -%}
    {%- for own in onefold.name_history().entity_types -%}
        {%- for entry in own.sources -%}
            {%- set condition = onefold.is_of_sources([(own.names[-1], entry.names[-1])], source_name) -%}
            {%- do names.update({condition: onefold.literal(entry.hashed_as)}) if entry.hashed_as != entry.names[-1] -%}
            {%- do numbers.update({condition: "'" ~ (entry.former_keys | length - age) ~ "'"}) if entry.former_keys | length > age -%}
        {%- endfor -%}
    {%- endfor -%}
    {{ onefold.hash_of(
        [onefold.hashed_type_name(), onefold.case_of(names, source_name), record_key] + ([onefold.case_of(numbers)] if numbers else [])
    ) }}
{%- endmacro %}


{% macro hashed_type_name() -%}
    {%- set names = {} -%}
    {%- for own in onefold.name_history().entity_types if own.hashed_as != own.names[-1] -%}
        {%- do names.update({'entity_type = ' ~ onefold.literal(own.names[-1]): onefold.literal(own.hashed_as)}) -%}
    {%- endfor -%}
    {{ onefold.case_of(names, 'entity_type') }}
{%- endmacro %}


{#- The most changes of key that a source has had. -#}
{% macro key_change_count() %}
    {% set sources = onefold.name_history().entity_types | sum(attribute='sources', start=[]) %}
    {{ return(([0] + sources | map(attribute='former_keys') | map('length') | list) | max) }}
{% endmacro %}


{#- A query for the staged records with their "record_id". A key that the ledger does not know
    continues the record of its former_key, unless another key already does. -#}
{% macro identified_records(records) %}
    {%- set hash = onefold.key_hash('source_name', 'record_key') %}
    {%- if not onefold.key_change_count() %}
        {{- return('select *, ' ~ hash ~ ' as record_id from ' ~ records) }}
    {%- endif %}
    {%- set former_hash = onefold.case_of({
        onefold.is_of_sources(onefold.sources_with('former_key')) ~ ' and _onefold_former_key is not null':
        onefold.key_hash('source_name', '_onefold_former_key', age=1),
    }, 'cast(null as string)') %}
    with known as ({{ onefold._recorded_keys(('RECORD_REKEYED', 'MEMBERSHIP_ACCEPTED') if onefold.sources_with('former_key') else ('RECORD_REKEYED',)) }}),

    looked_up as (
        select
            hashed.*,
            today._onefold_id as _onefold_own_id,
            coalesce(former._onefold_id, _onefold_former_hash) as _onefold_former_id
        from (select *, {{ hash }} as _onefold_key_hash, {{ former_hash }} as _onefold_former_hash from {{ records }}) as hashed
        left join known as today on hashed._onefold_key_hash = today._onefold_hash
        left join known as former on hashed._onefold_former_hash = former._onefold_hash
    )

    select
        looked_up.*,
        coalesce(_onefold_own_id, case when taken._onefold_id is null then _onefold_former_id end, _onefold_key_hash) as record_id
    from looked_up
    left join (select distinct _onefold_own_id as _onefold_id from looked_up where {{ 'true' if onefold.sources_with('former_key') else 'false' }}) as taken
        on looked_up._onefold_former_id = taken._onefold_id
{% endmacro %}


{#- The id of the record that a row of a user's table names, whether or not it exists. The key is
    today's if a record ever had it, and otherwise a former one. With "was_written_earlier", the
    key that this build replaces comes first. -#}
{% macro record_id(source_name, record_key, was_written_earlier=false) -%}
    {%- set observations, changes = ref('onefold__observations'), onefold.key_change_count() -%}
    {%- set today = onefold.key_hash(source_name, record_key) -%}
    {%- if not changes %}{{ return(today) }}{% endif -%}

    {%- set hashes, rekeyed = [], onefold.name_history().rekeyed -%}
    {%- if was_written_earlier and rekeyed -%}
        {%- do hashes.append(onefold.case_of({onefold.is_of_sources(rekeyed, source_name): onefold.key_hash(source_name, record_key, age=1)})) -%}
    {%- endif -%}
    {%- for age in range(changes + 1) -%}
        {%- do hashes.append(onefold.key_hash(source_name, record_key, age)) -%}
    {%- endfor -%}
    coalesce(
        {%- for hash in hashes %}
        (select max(_onefold_id) from ({{ onefold.known_keys(observations) }}) as known where _onefold_hash = {{ hash }}),
        {%- endfor %}
        {{ today }}
    )
{%- endmacro %}


{#- A query for the hash of each key that a record has or had, with the record's id. -#}
{% macro known_keys(observations) %}
    select record_id as _onefold_hash, record_id as _onefold_id from {{ observations }}
    union all {{ onefold.new_key_hashes(observations) }}
    union all {{ onefold._recorded_keys(('RECORD_REKEYED', 'MEMBERSHIP_ACCEPTED')) }}
{% endmacro %}


{#- A query for the records that were found by their former key, until the ledger has the new one. -#}
{% macro new_key_hashes(observations) %}
    select *
    from (
        select {{ onefold.key_hash('source_name', 'record_key') }} as _onefold_hash, record_id as _onefold_id
        from {{ observations }}
        where {{ onefold.is_of_sources(onefold.sources_with('former_key')) }}
    ) as hashed
    anti join ({{ onefold._recorded_keys(('RECORD_REKEYED',)) }}) as recorded using (_onefold_hash)
    where _onefold_hash != _onefold_id
{% endmacro %}


{#- A query for the hashes of keys that some kinds of events name, each with its record's id. -#}
{% macro _recorded_keys(event_types) %}
    {%- set ledger = onefold.history_table('ledger') %}
    {%- if not ledger %}
        {{- return(onefold.constant_rows({'_onefold_hash': 'string', '_onefold_id': 'string'}, [])) }}
    {%- endif %}
    select distinct case event_type when 'RECORD_REKEYED' then link_record_id else record_id end as _onefold_hash, record_id as _onefold_id
    from {{ onefold.committed_events(ledger) }}
    where event_type in ('{{ event_types | join("', '") }}')
{% endmacro %}
