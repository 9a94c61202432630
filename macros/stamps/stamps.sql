{#- Each stage notes here when, how and with which settings it was built. -#}
{% macro stamps_table() %}
    {{ return(onefold.table_beside('stg_onefold__source_shapes', 'int_onefold__stamps')) }}
{% endmacro %}


{#- Every model's post-hook. It runs in the transaction that replaces the model. -#}
{% macro stamp_stage() %}
    {#- One stage runs before all others, so that two threads never both create the table. -#}
    {% if model.name != 'stg_onefold__source_shapes' %}
        {% do ref('stg_onefold__source_shapes') %}
    {% endif %}
    {% if not execute %}
        {{ return('') }}
    {% endif %}

    {% set stamps, digests = onefold.stamps_table(), onefold.settings_digests() %}
    {% if load_relation(stamps) is none %}
        {% do onefold.create_empty_table(stamps, {
            'build_order': 'bigint',
            'stage': 'string',
            'is_partial': 'boolean',
            'scoring_digest': 'string',
            'resolving_digest': 'string',
            'code_digest': 'string',
        }) %}
    {% endif %}
    insert into {{ stamps }}
    select
        coalesce(max(build_order), 0) + 1,
        '{{ model.name }}',
        {{ onefold.is_partial_run() }},
        '{{ digests.scoring_digest }}',
        '{{ digests.resolving_digest }}',
        '{{ onefold.code_digest() }}'
    from {{ stamps }}
{% endmacro %}


{% macro code_digest() %}
    {{ return(local_md5(model.compiled_code)) }}
{% endmacro %}


{#- A mapping from each stage to its last stamp that meets the condition. -#}
{% macro latest_stamps(condition='true') %}
    {% set stamps = {} %}
    {% if load_relation(onefold.stamps_table()) is not none %}
        {% set query %}
            select * from {{ onefold.stamps_table() }}
            where {{ condition }}
            qualify row_number() over (partition by stage order by build_order desc) = 1
        {% endset %}
        {% for row in run_query(query) %}
            {% do stamps.update({row.stage: row.dict()}) %}
        {% endfor %}
    {% endif %}
    {{ return(stamps) }}
{% endmacro %}


{#- Whether a stage was built on all rows, after each of the others was. -#}
{% macro follows(stage, others, stamps) %}
    {% for each in [stage] + others %}
        {% if each not in stamps or stamps[each].is_partial or stamps[each].build_order > stamps[stage].build_order %}
            {{ return(false) }}
        {% endif %}
    {% endfor %}
    {{ return(true) }}
{% endmacro %}


{#- After this, nothing is committed or published until the package is built from the start. -#}
{% macro forget_stamps() %}
    {% call statement('forget_stamps') %}
        drop table if exists {{ onefold.stamps_table() }}
    {% endcall %}
{% endmacro %}
