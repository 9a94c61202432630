{#- Every name and value from the settings enters SQL through these two. -#}

{% macro literal(text) -%}
    {{ return(adapter.dispatch('literal', 'onefold')(text)) }}
{%- endmacro %}

{% macro default__literal(text) -%}
    '{{ text | replace("'", "''") }}'
{%- endmacro %}

{#- Spark reads backslashes as escapes, and substitutes ${name} even inside quotes. -#}
{% macro spark__literal(text) -%}
    '{{ text | replace('\\', '\\\\') | replace("'", "\\'") | replace('\n', '\\n') | replace('${', '$\\u007b') }}'
{%- endmacro %}


{% macro quoted(name) -%}
    {{ return(adapter.dispatch('quoted', 'onefold')(name)) }}
{%- endmacro %}

{% macro default__quoted(name) -%}
    "{{ name | replace('"', '""') }}"
{%- endmacro %}

{% macro bigquery__quoted(name) -%}
    {{ adapter.quote(name) }}
{%- endmacro %}

{% macro spark__quoted(name) -%}
    `{{ name | replace('`', '``') }}`
{%- endmacro %}


{% macro all_quoted(names) %}
    {% set quoted = [] %}
    {% for name in names %}
        {% do quoted.append(onefold.quoted(name)) %}
    {% endfor %}
    {{ return(quoted) }}
{% endmacro %}
