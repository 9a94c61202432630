{#- dbt refuses some CSV files without saying why, and misreads others in silence.
    These macros compare what it needs, or what it loaded, with the file. -#}

{#- What keeps dbt from loading a seed that should have a key column, with the remedy, or none. -#}
{% macro seed_file_fault(seed, key) %}
    {% set file = onefold.seed_file(seed, width=50) %}
    {% if not file %}
        {{ return(none) }}
    {% endif %}
    {% set rows, key = onefold._first_rows(file), onefold.loose_names([key])[0] %}
    {% set header = onefold._header(rows, key) %}
    {% set remedy = ', or read the file as a source, as docs/seeds.md in the package shows.' %}
    {% if not rows %}
        {{ return('is empty. Give it a header.') }}
    {% elif not header %}
        {% for row in rows if row | length == 1 and key in row[0] and row[0] | select('in', ',;|\t') | list %}
            {{ return("has another separator than '" ~ seed.config.delimiter ~ "'. Set the seed's delimiter" ~ remedy) }}
        {% endfor %}
    {% elif rows[0] | length < header | length %}
        {{ return('has a title above its header. Remove the lines above the header' ~ remedy) }}
    {% elif header | length > 1 %}
        {% set query %}
            select number, cell_0 from (select row_number() over () as number, cell_0, cell_1 from {{ file }})
            where cell_1 is null and (trim(cell_0) = '' or starts_with(cell_0, '<<<<<<< ')) limit 1
        {% endset %}
        {% for number, cell in run_query(query) %}
            {{ return('has a row, number ' ~ number ~ ', that ' ~ ('begins a merge conflict. Resolve it.' if cell | trim else 'has only spaces. Remove it.')) }}
        {% endfor %}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{#- Stops the build if the seed's table is not what its file says. "columns" maps the table's
    to their types. "codes" names those that must keep every digit, the key first. -#}
{% macro require_intact_seed(seed, columns, codes, allows_title=false) %}
    {% set file, path = onefold.seed_file(seed, columns | length), seed.original_file_path %}
    {% set rows = onefold._first_rows(file) if file else [] %}
    {% set in_table, exact = onefold.loose_names(columns), onefold.loose_names(codes) %}
    {% set in_file = onefold._header(rows, exact[0]) %}
    {% if not in_file or (in_file != rows[0] and allows_title) %}
        {{ return('') }}
    {% elif in_file != rows[0] %}
        {% do onefold.refuse(path, 'there are lines above the header. Remove them, and run dbt build --full-refresh.') %}
    {% elif in_file | select('in', in_table) | list != in_table | select('in', in_file) | list %}
        {#- Into a table that exists, DuckDB loads by position and not by name. -#}
        {% do onefold.refuse(path, 'the columns have changed their order since the table was made. Run dbt build --full-refresh.') %}
    {% endif %}

    {% for name, (column, type) in zip(in_table, columns.items())
        if name in exact and name in in_file and onefold.column_type(type).family in ('integer', 'fraction')
    %}
        {% set query = "select trim(cell_{}) as cell from {} where cell glob '[0+][0-9]*' limit 1".format(in_file.index(name), file) %}
        {% for row in run_query(query) %}
            {% do onefold.refuse(
                path,
                'dbt read ' ~ row.cell ~ ' as a number, and lost its start. Give the seed the config column_types: '
                ~ tojson({column: 'string'}) ~ ', and run dbt build --full-refresh.'
            ) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro _first_rows(file) %}
    {% set rows = [] %}
    {% for row in run_query('select * from ' ~ file ~ ' limit 20') %}
        {% do rows.append(onefold.loose_names(row | reject('none'))) %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}


{% macro _header(rows, key) %}
    {% for row in rows if key in row %}
        {{ return(row) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
