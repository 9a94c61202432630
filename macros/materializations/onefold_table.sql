{#- A table that takes fewer statements than dbt's own, and that a killed build never loses.

    One that follows the ledger is published, so --empty and --sample leave it as it is.
    With "meta: {keep_if_unchanged: true}" so does any build with the same SQL as the last,
    and the model's SQL must then name the version of each of its inputs. See also is_updating().
    A Python model keeps its table by returning the one column onefold_is_unchanged. -#}
{% materialization onefold_table, default, supported_languages=['sql', 'python'] %}
    {% do return(onefold.report_published()) if onefold.is_other_warehouse() %}
    {% set table, existing = this.incorporate(type='table'), load_relation(this) %}
    {% set is_published = 'onefold__ledger' in onefold.stages_before(model.name) %}
    {% set is_kept = is_published and onefold.is_partial_run() or onefold._is_unchanged() or onefold.update_plan().has_same_inputs %}

    {% do onefold.begin_build() %}
    {% if is_kept and existing and existing.is_table %}
        {% do onefold._keep_table() %}
    {% elif onefold.update_plan().is_update %}
        {% do onefold.run_sql_header() %}
        {% set count = onefold.update_table(table, config.get('unique_key'), onefold.in_steps(compiled_code)) %}
        {% do onefold.update_plan().update({'is_kept': not count}) %}
        {% do store_raw_result('main', message=count ~ ' rows changed', code='UPDATE', rows_affected=count) %}
    {% elif model.language == 'sql' %}
        {% do onefold.replace_table(table, compiled_code) %}
    {% else %}
        {% do onefold.require_current_stages() if is_published %}
        {% call statement('main', language='python') %}{{ onefold.python_drafting(table) }}{% endcall %}
        {% if 'onefold_is_unchanged' in onefold.describe(onefold.draft_of(table)) %}
            {% do adapter.drop_relation(onefold.draft_of(table)) %}
            {% do onefold._keep_table() %}
        {% else %}
            {% do onefold.swap_in(table) %}
        {% endif %}
    {% endif %}
    {{ return(onefold.finish_build(table)) }}
{% endmaterialization %}


{% macro _keep_table() %}
    {% do onefold.update_plan().update({'is_kept': true}) %}
    {% do store_raw_result('main', message='unchanged', code='KEEP', rows_affected=0) %}
{% endmacro %}


{% macro _is_unchanged() %}
    {% set last = onefold.last_builds().get(model.name) if model.config.meta.get('keep_if_unchanged') and not should_full_refresh() %}
    {{ return(last and last.code_digest == local_md5(model.compiled_code) and not last.is_partial) }}
{% endmacro %}
