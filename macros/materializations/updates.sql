{#- A large table is updated, as an incremental model is. Its query then gives only the changes: a row for
    each value of the model's unique_key whose row is new or different, and one of nulls if it is gone.

    Changes are found by comparing content, so a failed or skipped build cannot leave a row stale. -#}

{#- Whether the current model is to give its changes. It is if the same code made its table from
    the same settings, and from "columns" of the same types. -#}
{% macro is_updating(columns={}) %}
    {% if not onefold.is_building() or onefold.is_partial_run() or config.get('materialized') != 'onefold_table' %}
        {{ return(false) }}
    {% endif %}
    {% set digest = local_md5(tojson([onefold.version(), model.raw_code, onefold.settings().entity_types, columns])) %}
    {% set last, table = onefold.last_builds().get(model.name, {}), load_relation(this) %}
    {% set is_update = last.get('layout_digest') == digest and table is not none and table.is_table and not should_full_refresh() %}
    {% set inputs = onefold._last_changes_before(model.name) %}
    {% do onefold.update_plan().update({
        'layout_digest': digest,
        'input_changes': inputs,
        'is_update': is_update,
        'has_same_inputs': is_update and none not in inputs and inputs == last.get('input_changes'),
    }) %}
    {{ return(is_update) }}
{% endmacro %}


{#- For each table that a stage reads, directly or through views, the command that last changed its rows.
    That is none for a user's relation, and for a table that this target only borrows. -#}
{% macro _last_changes_before(stage) %}
    {% set commands = [] %}
    {% for parent in onefold.stage_node(stage).depends_on.nodes | sort if parent != 'model.onefold.' ~ onefold.first_stage() %}
        {% set name = parent.removeprefix('model.onefold.') %}
        {% set table = load_relation(onefold.table_of(name)) if name != parent %}
        {% if table and onefold.is_view(name) %}
            {% do commands.extend(onefold._last_changes_before(name)) %}
        {% else %}
            {% do commands.append(onefold.last_builds().get(name, {}).get('changed_by') if table and table.is_table else none) %}
        {% endif %}
    {% endfor %}
    {{ return(commands) }}
{% endmacro %}


{#- What is_updating() decided, for the materialization and the build log. -#}
{% macro update_plan() %}
    {{ return(onefold.command_memory('update of ' ~ model.name)) }}
{% endmacro %}


{#- Applies the changes that a query gives. They are stored first even if they are in the
    table's draft, since Spark needs that to apply them. -#}
{% macro update_table(table, query) %}
    {% set changes = onefold.stored_step('changes', query) %}
    {% set count = run_query('select count(*) from ' ~ changes)[0][0] | int %}
    {% do onefold.apply_changes(table, config.get('unique_key'), changes) if count %}
    {% do onefold.drop_steps() %}
    {% do onefold.report_changes(count) %}
{% endmacro %}


{% macro report_changes(count) %}
    {% do onefold.update_plan().update({'is_kept': not count}) %}
    {% do store_raw_result('main', message=count ~ ' rows changed' if count else 'unchanged', code='UPDATE', rows_affected=count) %}
{% endmacro %}


{#- A query for today's rows that differ from the stored ones in some columns, with those and any "more".
    A key that is gone has a row too, which is otherwise null. -#}
{% macro changed_rows(today, stored, key, columns, more=[]) %}
    {%- set hash = onefold.row_hash(onefold.all_quoted(columns)) %}
    select {{ key }}, {{ onefold.all_quoted(columns + more) | join(', ') }}
    from (select *, {{ hash }} as _onefold_hash from {{ today }}) as today
    full join (select {{ key }}, {{ hash }} as _onefold_hash from {{ stored }}) as stored using ({{ key }})
    where today._onefold_hash is distinct from stored._onefold_hash
{% endmacro %}
