{#- The failing rows of the entity_resolution test. The query also prints the message,
    which spares resolving twice. -#}
{% macro standalone_failures(model, check) %}
    {{ return(adapter.dispatch('standalone_failures', 'onefold')(model, check)) }}
{% endmacro %}

{% macro default__standalone_failures(model, check) %}
    {% if execute and flags.WHICH in ('build', 'test', 'retry', 'show') %}
        {% do exceptions.raise_compiler_error(
            'Onefold: the entity_resolution test runs only on DuckDB and on Spark with the adapter onefoldspark. Here, list the model as the source of an entity type '
            ~ 'that has a composite matcher with the same target_fields, and set its distinction_field. '
            ~ 'test_distinction_compliance then makes the same check.'
        ) %}
    {% endif %}
    select * from {{ model }}
{% endmacro %}

{% macro duckdb__standalone_failures(model, check) %}
    {%- do onefold._require_plugin() %}

    with _onefold_rows as materialized (
        select row_number() over () as _onefold_number, *
        from (select * from {{ model }} {{ onefold.source_filter(check) }})
    ),

    _onefold_outcome as materialized (
        select unnest(onefold_resolve({{ onefold.literal(tojson(check)) }}, records))
        from (select list({{ onefold._checked_columns(check) }}) as records from _onefold_rows)
    ),

    _onefold_suspects as materialized (
        select unnest(case
            when refusal is not null then error(refusal)
            when anomaly_count = 0 then null
            when onefold_report({{ onefold._check_message(check) }}) then suspects
        end) as _onefold_suspect
        from _onefold_outcome
    ),

    _onefold_members as (
        select
            _onefold_suspect,
            _onefold_row,
            min(_onefold_digest) over (partition by _onefold_suspect.cluster) as _onefold_entity_id,
            _onefold_digest
        from (
            select
                _onefold_suspect,
                _onefold_rows as _onefold_row,
                md5(cast(row(*columns(_onefold_rows.* exclude (_onefold_number))) as string)) as _onefold_digest
            from _onefold_suspects
            inner join _onefold_rows on _onefold_suspect.number = _onefold_number
        )
    )

    select _onefold_row.* exclude (_onefold_number), _onefold_entity_id
    from _onefold_members
    qualify row_number() over (
        partition by _onefold_suspect.cluster, _onefold_suspect.value order by _onefold_digest
    ) = 1
    order by _onefold_entity_id, _onefold_digest
{% endmacro %}

{#- The adapter resolves the rows on the driver. Equal rows are alike in every way, so a row's hash will do as its number. -#}
{% macro onefoldspark__standalone_failures(model, check) %}
    {%- if not (execute and flags.WHICH in ('build', 'test', 'retry', 'show')) %}
        {{- return('select * from ' ~ model) }}
    {%- endif %}
    {%- set rows %}
        (
            select *, xxhash64(_onefold_digest) as _onefold_number
            from (select *, md5(to_json(struct(*))) as _onefold_digest from {{ model }} {{ onefold.source_filter(check) }})
        )
    {%- endset %}
    {%- set outcome = adapter.resolve_check(tojson(check), 'select ' ~ onefold._checked_columns(check) ~ ' from ' ~ rows) %}
    {%- for row in run_query('select ' ~ onefold._check_message(check) ~ ' from ' ~ outcome ~ ' where anomaly_count > 0') %}
        {%- do log(row[0], info=true) %}
    {%- endfor %}

    select * except (_onefold_digest, _onefold_number, _onefold_suspect, _onefold_place)
    from (
        select
            *,
            min(_onefold_digest) over (partition by _onefold_suspect.cluster) as _onefold_entity_id,
            row_number() over (partition by _onefold_suspect.cluster, _onefold_suspect.value order by _onefold_digest) as _onefold_place
        from {{ rows }}
        inner join (select explode(suspects) as _onefold_suspect from {{ outcome }}) on _onefold_suspect.number = _onefold_number
    )
    where _onefold_place = 1
{% endmacro %}


{% macro _checked_columns(check) %}
    {% set fields = {'number': '_onefold_number'} %}
    {% for name in check.columns %}
        {% do fields.update({'column_' ~ loop.index0: onefold.quoted(name)}) %}
    {% endfor %}
    {{ return(onefold.struct_of(fields)) }}
{% endmacro %}


{% macro _check_message(check) %}
    {{ return(onefold.distinction_message(
        'record_count', 'entity_count', 'anomaly_count',
        onefold.describe_matcher(dict(check, kind='composite')), check.distinction_field
    )) }}
{% endmacro %}


{% macro _require_plugin() %}
    {% if not execute or flags.WHICH not in ('build', 'test', 'retry', 'show') %}
        {{ return('') }}
    {% endif %}

    {% if not run_query("select 1 from duckdb_functions() where function_name = 'onefold_version'") %}
        {% do exceptions.raise_compiler_error(
            'Onefold: the entity_resolution test needs its plugin. Add the last two lines to profiles.yml:\n\n'
            ~ target.profile_name ~ ':\n  outputs:\n    ' ~ target.name ~ ':\n      plugins:\n        - module: onefold.plugin\n\n'
            ~ "If the library is not installed in dbt's environment, run: pip install ./dbt_packages/onefold"
        ) %}
    {% endif %}
    {% set found = run_query('select onefold_version()')[0][0] %}
    {% if found != onefold.version() %}
        {% do exceptions.raise_compiler_error(
            'The Onefold package needs its Python library at version ' ~ onefold.version() ~ ', but ' ~ found
            ~ " is installed. In dbt's environment, run: pip install ./dbt_packages/onefold"
        ) %}
    {% endif %}
{% endmacro %}
