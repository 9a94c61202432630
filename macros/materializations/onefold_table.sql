{#- A table that takes fewer statements than dbt's own, and that a killed build never loses.

    One that follows the ledger is published, so --empty and --sample leave it as it is.
    With "meta: {keep_if_unchanged: true}" so does any build with the same SQL as the last,
    and the model's SQL must then name the version of each of its inputs. See also is_updating().
    With "meta: {in_steps: true}" its query goes through in_steps().
    A Python model that gives only its changes says so by a column onefold_is_update. -#}
{% materialization onefold_table, default, supported_languages=['sql', 'python'] %}
    {% do return(onefold.report_published()) if onefold.is_other_warehouse() %}
    {% set table, existing = this.incorporate(type='table'), load_relation(this) %}
    {% set is_published = 'onefold__ledger' in onefold.stages_before(model.name) %}
    {% set is_kept = is_published and onefold.is_partial_run() or onefold._is_unchanged() or onefold.update_plan().has_same_inputs %}

    {% do onefold.begin_build() %}
    {% if is_kept and existing and existing.is_table %}
        {% do onefold.report_changes(0) %}
    {% elif onefold.update_plan().is_update %}
        {% do onefold.run_sql_header() %}
        {% do onefold.update_table(table, onefold.in_steps(compiled_code)) %}
    {% elif model.language == 'sql' %}
        {% do onefold.run_sql_header() %}
        {% do onefold.replace_table(table, onefold.in_steps(compiled_code) if model.config.meta.get('in_steps') else compiled_code) %}
        {% do onefold.drop_steps() %}
    {% else %}
        {% do onefold.require_current_stages() if is_published %}
        {% call statement('main', language='python') %}{{ onefold.python_drafting(table) }}{% endcall %}
        {% if 'onefold_is_update' in onefold.describe(onefold.draft_of(table)) %}
            {% do onefold.update_table(table, 'select * from ' ~ onefold.draft_of(table)) %}
            {% do adapter.drop_relation(onefold.draft_of(table)) %}
        {% else %}
            {% do onefold.swap_in(table) %}
        {% endif %}
    {% endif %}
    {{ return(onefold.finish_build(table)) }}
{% endmaterialization %}


{% macro _is_unchanged() %}
    {% set last = onefold.last_builds().get(model.name) if model.config.meta.get('keep_if_unchanged') and not should_full_refresh() %}
    {{ return(last and last.code_digest == local_md5(model.compiled_code) and not last.is_partial) }}
{% endmacro %}
