{#- Format 2 adds the events that record a rename or a new key. Rows of format 1 are read as they are. -#}
{% macro ledger_format_version() %}
    {{ return(2) }}
{% endmacro %}


{#- The ledger's columns and their types, from its contract. -#}
{% macro ledger_columns() %}
    {% set columns = {} %}
    {% for name, column in (onefold.stage_node('onefold__ledger').columns if execute else {}).items() %}
        {% do columns.update({name: onefold.utc_type() if column.data_type == 'timestamp' else column.data_type}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{#- This target's ledger, or none before its first build. -#}
{% macro own_ledger() %}
    {{ return(load_relation(onefold.ledger_table())) }}
{% endmacro %}


{% macro ledger_table() %}
    {{ return(onefold.table_of('onefold__ledger')) }}
{% endmacro %}


{% macro require_known_format(ledger) %}
    {% if ledger is none %}
        {{ return('') }}
    {% endif %}
    {% if 'format_version' not in onefold.describe(ledger) %}
        {% do exceptions.raise_compiler_error(
            'Onefold: ' ~ ledger ~ ' has no format_version column, so it is no ledger. Move it away, or restore a backup.'
        ) %}
    {% endif %}
    {% set known = onefold.ledger_format_version() %}
    {% for row in run_query('select format_version from ' ~ ledger ~ ' where coalesce(format_version, 0) not between 1 and ' ~ known ~ ' limit 1') %}
        {% do exceptions.raise_compiler_error(
            'Onefold: ' ~ ledger ~ ' has format version ' ~ row[0] ~ ', and this release knows only versions 1 to '
            ~ known ~ '. Install the release of Onefold that wrote it, or a later one.'
        ) %}
    {% endfor %}
{% endmacro %}


{#- A project's own "+materialized" outranks the package's, and would replace the history. -#}
{% macro require_append_only() %}
    {% if execute and config.get('materialized') != 'onefold_ledger' %}
        {% do exceptions.raise_compiler_error(
            'Onefold: your project materializes onefold__ledger as ' ~ config.get('materialized')
            ~ ', which would lose every entity id. In dbt_project.yml, move that +materialized under your own '
            ~ "project's name, or set models.onefold.entities.onefold__ledger.+materialized to onefold_ledger."
        ) %}
    {% endif %}
{% endmacro %}
