{#- The select list of one kind of event. Columns that are not given are null. A commit lists its
    events in the order of "step". "decision" is a mapping of fields, or SQL for their JSON.
    "link" is a table or a struct that has the link_ columns. -#}
{% macro event_columns(step, event_type, decision, link=none) -%}
    {%- set given = dict(kwargs, event_type=event_type, decision=onefold.json_of(decision) if decision is mapping else decision) -%}
    {%- set added_later = onefold._commit_columns() -%}
    {{ step }} as step
    {%- for name, type in onefold.ledger_columns().items() if name not in added_later -%}
    {%- set cited = link ~ '.' ~ name if link and name.startswith('link_') else 'null' -%},
    cast({{ given.get(name, cited) }} as {{ type }}) as {{ name }}
    {%- endfor %}
{%- endmacro %}


{#- Events as the ledger's next rows, in the order of their steps and entities. -#}
{% macro ledger_rows(ledger, events) %}
    {%- set order = 'step, entity_id, record_id nulls last, related_entity_id nulls last, decision' %}
    {{- onefold.placed_ledger_rows(ledger, '(' ~ onefold.numbered_rows(events, order, 'step || left(entity_id, 3)') ~ ')', 'place') }}
{% endmacro %}


{#- The same for events that a column numbers from 1. -#}
{% macro placed_ledger_rows(ledger, events, place) %}
    {%- set given = dict(onefold._commit_columns(), seq='(select coalesce(max(seq), 0) from ' ~ ledger ~ ') + ' ~ place) %}
    select
        {%- for name in onefold.ledger_columns() %}
        {{ given[name] ~ ' as ' if name in given }}{{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ events }}
{% endmacro %}


{% macro _commit_columns() %}
    {{ return({
        'seq': none,
        'commit_id': onefold.literal(invocation_id),
        'recorded_at': "cast('" ~ run_started_at.strftime('%Y-%m-%d %H:%M:%S') ~ "' as " ~ onefold.utc_type() ~ ')',
        'format_version': onefold.ledger_format_version(),
        'checksum': 'cast(null as string)',
    }) }}
{% endmacro %}


{#- A query for some clusters with the "new_entity_id" that each gets if it inherits none.

    The ledger's length goes into it, so that none is ever given twice. So does a salt from all of
    the type's rows, since a cluster_id is the hash of a key, and an id outlives an erased record. -#}
{% macro with_new_ids(clusters, last_seq, salts) -%}
    select clusters.*, md5(concat(clusters.cluster_id, '@', {{ last_seq }}, '@', salts.salt)) as new_entity_id
    from {{ clusters }} as clusters
    inner join ({{ salts }}) as salts on clusters.entity_type = salts.entity_type
{%- endmacro %}


{% macro id_salts() %}
    select entity_type, cast(bit_xor({{ onefold.hex_to_integer('left(observation_id, 15)') }}) as string) as salt
    from {{ ref('onefold__observations') }}
    group by entity_type
{% endmacro %}


{#- Ids that begin, return or change state. -#}
{% macro live_entity_events(clusters, entities) %}
    select
        {{ onefold.event_columns(
            1,
            "case
                when entities.state is null then 'ENTITY_CREATED'
                when entities.state = 'retired' then 'ENTITY_RESTORED'
                when clusters.state = 'active' then 'ENTITY_PROMOTED'
                else 'ENTITY_DEMOTED'
            end",
            {'resolver': 'clusters.resolver', 'member_count': 'clusters.record_count'},
            entity_type='clusters.entity_type',
            entity_id='clusters.entity_id',
            entity_state='clusters.state',
            supersedes_seq='entities.seq',
        ) }}
    from {{ clusters }} as clusters
    left join {{ entities }} as entities on clusters.entity_id = entities.entity_id
    where clusters.state is distinct from entities.state
{% endmacro %}


{#- Ids that end, and ended ones that now lead elsewhere. A merge cites the link that bridged it. -#}
{% macro retired_entity_events(retirements, links) %}
    select
        {{ onefold.event_columns(
            2,
            "case
                when retirements.old_state = 'retired' then 'ENTITY_REDIRECTED'
                when retirements.successor_id is null then 'ENTITY_RETIRED'
                else 'ENTITY_MERGED'
            end",
            {
                'record_count': 'retirements.record_count',
                'successor_record_count': 'retirements.successor_record_count',
                'record_id': 'bridges.link.record_id',
                'observation_id': 'bridges.link.observation_id',
            },
            link='bridges.link',
            entity_type='retirements.entity_type',
            entity_id='retirements.entity_id',
            related_entity_id='retirements.successor_id',
            entity_state="'retired'",
            supersedes_seq='retirements.seq',
        ) }}
    from {{ retirements }} as retirements
    left join (
        {{ onefold.strongest_links(
            links,
            'old_entity_id is not null and new_entity_id = other_new_entity_id and old_entity_id is distinct from other_old_entity_id',
        ) }}
    ) as bridges on retirements.entity_id = bridges.old_entity_id and retirements.successor_id = bridges.new_entity_id
{% endmacro %}


{#- Parts that leave an entity. Each cites the best link back to the rest, which did not hold it. -#}
{% macro split_events(moves, links) %}
    select
        {{ onefold.event_columns(
            3,
            "'ENTITY_SPLIT'",
            {
                'member_count': 'parts.member_count',
                'record_id': 'cuts.link.record_id',
                'observation_id': 'cuts.link.observation_id',
            },
            link='cuts.link',
            entity_type='parts.entity_type',
            entity_id='parts.old_entity_id',
            related_entity_id='parts.new_entity_id',
        ) }}
    from (
        select entity_type, old_entity_id, new_entity_id, count(*) as member_count
        from {{ moves }}
        where reason = 'split'
        group by entity_type, old_entity_id, new_entity_id
    ) as parts
    left join (
        {{ onefold.strongest_links(
            links,
            'old_entity_id = other_old_entity_id and new_entity_id != other_new_entity_id',
        ) }}
    ) as cuts using (old_entity_id, new_entity_id)
{% endmacro %}


{% macro ended_membership_events(moves) %}
    select
        {{ onefold.event_columns(
            4,
            "'MEMBERSHIP_ENDED'",
            {'reason': 'reason'},
            entity_type='entity_type',
            entity_id='old_entity_id',
            related_entity_id='new_entity_id',
            record_id='record_id',
            observation_id='observation_id',
            is_event='was_event',
            supersedes_seq='valid_from_seq',
        ) }}
    from {{ moves }}
    where old_entity_id is not null
{% endmacro %}


{#- Each cites the record's strongest link in its entity. Their order is the seniority that
    inherited_ids() reads: an entity's own records, those of a merge, and then the newcomers. -#}
{% macro accepted_membership_events(moves, members) %}
    select
        {{ onefold.event_columns(
            "case moves.reason when 'returned' then 5 when 'merged' then 6 else 7 end",
            "'MEMBERSHIP_ACCEPTED'",
            {'reason': 'moves.reason'},
            link='members',
            entity_type='moves.entity_type',
            entity_id='moves.new_entity_id',
            related_entity_id='moves.old_entity_id',
            record_id='moves.record_id',
            observation_id='moves.observation_id',
            is_event='moves.is_event',
        ) }}
    from {{ moves }} as moves
    inner join {{ members }} as members on moves.record_id = members.record_id
{% endmacro %}


{#- Revocations come first, so that a relationship whose judgement was replaced ends up standing. -#}
{% macro relationship_events(changes) %}
    select
        {{ onefold.event_columns(
            'case when seq is not null then 8 else 9 end',
            "case when seq is not null then 'RELATIONSHIP_REVOKED' else 'RELATIONSHIP_CREATED' end",
            'decision',
            entity_type='entity_type',
            entity_id='entity_id',
            related_entity_id='related_entity_id',
            supersedes_seq='seq',
        ) }}
    from {{ changes }}
{% endmacro %}
