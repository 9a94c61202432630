{#- SQL for the quantile of a gamma distribution at a normal deviate "z" (Wilson-Hilferty). -#}
{% macro gamma_quantile(mean, variance, z) -%}
    {%- set spread = 'greatest(' ~ variance ~ ', 0) / 9 / nullif(power(' ~ mean ~ ', 2), 0)' -%}
    coalesce(({{ mean }}) * power(greatest(1 - {{ spread }} + {{ z }} * sqrt({{ spread }}), 0), 3), 0)
{%- endmacro %}
