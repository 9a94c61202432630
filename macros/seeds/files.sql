{#- dbt refuses some CSV files without saying why, and misreads others in silence.
    These macros look at the file itself, where the warehouse can. -#}

{#- A seed's file with its quoted cells made plain, so that each line is a row, or none.
    Its "header" is the match of the first line that has the column. -#}
{% macro _seed_file(seed, column) %}
    {% set content, re = onefold.seed_file_text(seed), modules.re %}
    {% if content is none %}
        {{ return(none) }}
    {% endif %}
    {% set breaks = re.escape(seed.config.delimiter) ~ ',;|\\t\\r\\n' %}
    {% set quoted = '(?<![^{0}])"([^"{0}]*)(?:[^"]|"")*"'.format(breaks) %}
    {% set unquoted = re.sub(quoted, '\\1', content.lstrip('\ufeff')) %}
    {% set text = re.sub('\\r\\n?', '\n', unquoted) %}
    {% set name = re.escape(onefold.loose_name(column)) | replace('_', '[ _]') %}
    {{ return({
        'text': text,
        'line_ends': set(re.findall('\\r\\n?|\\n', unquoted)),
        'header': re.search('(?im)^.*(?<![^{0}]) *{1} *(?![^{0}]).*'.format(breaks, name), text),
    }) }}
{% endmacro %}


{#- What keeps dbt from loading a seed, with the remedy, or none. -#}
{% macro seed_file_fault(seed, column) %}
    {% set file, delimiter, re = onefold._seed_file(seed, column), seed.config.delimiter, modules.re %}
    {% if file is none %}
        {{ return(none) }}
    {% elif not file.text.strip() %}
        {{ return('is empty. Give it a header.') }}
    {% elif file.line_ends | length > 1 %}
        {{ return('has line ends of two kinds. Save it with one.') }}
    {% endif %}

    {% set header = file.header[0] if file.header else '' %}
    {% if delimiter not in header and re.search('[,;|\\t]', header) %}
        {{ return("has another separator than '" ~ delimiter ~ "'. Save it as plain CSV, or set the seed's delimiter.") }}
    {% elif file.text.partition('\n')[0].count(delimiter) < header.count(delimiter) %}
        {{ return('has a title above its header. Remove the lines above the header.') }}
    {% endif %}

    {% set faults = {
        '^<{7} ': 'begins a merge conflict. Resolve it.',
        '^ +$': 'has only spaces. Remove the row.',
        '{0} +"[^"\\n]*{0}'.format(re.escape(delimiter)): 'has a space before an opening quote. Remove the space.',
    } %}
    {% for pattern, fault in faults.items() if delimiter in header %}
        {% set found = re.search(pattern, file.text, re.MULTILINE) %}
        {% if found %}
            {{ return('has a row, number ' ~ (file.text.count('\n', 0, found.start()) + 1) ~ ', that ' ~ fault) }}
        {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#- Stops the build if the seed's table is not what its file says. "columns" maps the table's
    to their types. "codes" names those that must keep every digit, the key first. -#}
{% macro require_intact_seed(seed, columns, codes, allows_title=false) %}
    {% set file, re = onefold._seed_file(seed, codes[0]), modules.re %}
    {% if not (file and file.header) or (file.header.start() and allows_title) %}
        {{ return('') }}
    {% elif file.header.start() %}
        {% do onefold.refuse(seed.original_file_path, 'there are lines above the header. Remove them, and run dbt build --full-refresh.') %}
    {% endif %}

    {% set in_file, in_table, exact = (
        onefold._loose_names(file.header[0].split(seed.config.delimiter)),
        onefold._loose_names(columns),
        onefold._loose_names(codes),
    ) %}
    {#- Into a table that exists, DuckDB loads by position and not by name. -#}
    {% if in_file | select('in', in_table) | list != in_table | select('in', in_file) | list %}
        {% do onefold.refuse(seed.original_file_path, 'the columns have changed their order since the table was made. Run dbt build --full-refresh.') %}
    {% endif %}

    {% for name, (column, type) in zip(in_table, columns.items()) if name in exact and name in in_file %}
        {% set cell = '(?m)^(?:[^{0}\\n]*{0}){{{1}}} *([0+]\\d+)'.format(re.escape(seed.config.delimiter), in_file.index(name)) %}
        {% set found = onefold.column_type(type).family in ('integer', 'fraction') and re.search(cell, file.text) %}
        {% if found %}
            {% do onefold.refuse(
                seed.original_file_path,
                'dbt read ' ~ found[1] ~ ' as a number, and lost its start. Give the seed the config column_types: '
                ~ tojson({column: 'string'}) ~ ', and run dbt build --full-refresh.'
            ) %}
        {% endif %}
    {% endfor %}
    {{ return('') }}
{% endmacro %}


{% macro _loose_names(names) %}
    {% set loose = [] %}
    {% for name in names %}
        {% do loose.append(onefold.loose_name(name)) %}
    {% endfor %}
    {{ return(loose) }}
{% endmacro %}
