-- A wrong merge shows as a large entity with a low score against its driver.

select
    entity_id,
    count(*) as record_count,
    count(distinct source_name) as source_count,
    min(driver_score) as least_driver_score,
    min(driver_source || ' ' || driver_key) as driver,
    entity_type,
    min(link_score) as least_link_score
from {{ ref('onefold__members') }}
where cluster_size > 1
group by entity_type, entity_id
order by record_count desc, entity_id asc
