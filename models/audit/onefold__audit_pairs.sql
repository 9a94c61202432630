-- `onefold audit` adds the rows. A build only purges those of deleted records.

{%- set crosswalk = ref('onefold__crosswalk') %}

{% call(stored) onefold.kept_rows() %}
left_id in (select record_id from {{ crosswalk }})
and right_id in (select record_id from {{ crosswalk }})
{% endcall %}
